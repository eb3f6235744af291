@echo off
title itsc
if not exist "%~dp0python\python.exe" goto packed
"%~dp0python\python.exe" -m itsc.cli app %*
if errorlevel 1 pause
exit /b

:packed
echo First extract the whole zip: right-click it, and choose Extract All.
echo Extrayez d'abord tout le zip : clic droit, puis Extraire tout.
echo Extraia primeiro todo o zip, com Extrair Tudo.
pause
