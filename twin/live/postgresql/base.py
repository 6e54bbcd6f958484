"""Django's backend, with a pool for requests alone, and with the fence that keeps a deposed engine out."""

from typing import Any

import psycopg
from django.db.backends.postgresql import base

from twin.live.connections import IDENTITY, borrowing, fence


class DatabaseWrapper(base.DatabaseWrapper):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._borrows = borrowing.from_pool

    @property
    def pool(self) -> Any:
        return super().pool if self._borrows else None

    def get_connection_params(self) -> dict[str, Any]:
        return super().get_connection_params() | {"application_name": IDENTITY}

    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        try:
            return self._checked(super().get_new_connection(conn_params))
        except _Broken:
            if self.pool:  # after a restart all are broken, and the pool's own check would pause between each two
                self.pool.check()
            return self._checked(super().get_new_connection(conn_params))

    def _checked(self, connection: psycopg.Connection[Any]) -> psycopg.Connection[Any]:
        try:
            connection.autocommit = True
            if fence.armed:
                if connection.execute("SELECT holder FROM live_lease").fetchone() != (IDENTITY,):
                    fence.tripped = True
                    raise psycopg.OperationalError("another engine has taken the lease")
            elif self.pool:
                connection.execute("")
        except psycopg.Error as error:
            broken = connection.broken
            self.pool.putconn(connection) if self.pool else connection.close()
            raise _Broken(str(error)) if broken else error from None
        return connection


class _Broken(psycopg.OperationalError):
    pass
