"""What works only on Linux and macOS."""

from conceptbag.errors import LimitError


def require_unix(what: str) -> None:
    try:
        import fcntl  # noqa: F401
    except ImportError:
        raise LimitError(
            f"{what} needs Linux or macOS. On Windows, use WSL; only `conceptbag train`, "
            "`conceptbag predict` and the Python estimators work without it."
        ) from None
