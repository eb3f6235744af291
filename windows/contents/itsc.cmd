@"%~dp0python\python.exe" -m itsc.cli %*
