"""Files and folders that other users of the machine cannot read. Windows ignores a file's mode."""

import sys
from pathlib import Path


def private_folder(path: Path) -> None:
    """Made if need be. What is put in it is private too."""
    path.mkdir(mode=0o700, exist_ok=True)
    _restrict(path)


def private_file(path: Path) -> None:
    """A new, empty file, which stays private when it is filled or renamed."""
    path.unlink(missing_ok=True)
    path.touch(0o600)
    _restrict(path)


def _restrict(path: Path) -> None:
    if sys.platform == "win32":
        import win32security as security  # noqa: PLC0415
        import winerror  # noqa: PLC0415
        from win32api import GetCurrentProcess  # noqa: PLC0415

        token = security.OpenProcessToken(GetCurrentProcess(), security.TOKEN_QUERY)
        user = security.ConvertSidToStringSid(
            security.GetTokenInformation(token, security.TokenUser)[0]
        )
        # Full access for the user, the system and administrators, passed on to the contents.
        rules = "".join(f"(A;OICI;FA;;;{who})" for who in (user, "SY", "BA"))
        wanted = security.ConvertStringSecurityDescriptorToSecurityDescriptor(
            f"D:P{rules}", security.SDDL_REVISION_1
        )
        name, kind, part = str(path), security.SE_FILE_OBJECT, security.DACL_SECURITY_INFORMATION
        try:
            control, _ = security.GetNamedSecurityInfo(
                name, kind, part
            ).GetSecurityDescriptorControl()
            # Rules that are not inherited are ours already, or an administrator's own.
            if not control & security.SE_DACL_PROTECTED:
                part |= security.PROTECTED_DACL_SECURITY_INFORMATION
                security.SetNamedSecurityInfo(
                    name, kind, part, None, None, wanted.GetSecurityDescriptorDacl(), None
                )
        except security.error as error:
            # A memory stick may keep no permissions, and a network share may not let them be set.
            excused = (
                winerror.ERROR_INVALID_FUNCTION,
                winerror.ERROR_NOT_SUPPORTED,
                winerror.ERROR_ACCESS_DENIED,
            )
            if error.winerror not in excused:
                raise OSError(None, error.strerror, name, error.winerror) from None
