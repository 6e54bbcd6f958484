#!/usr/bin/env python3
"""A container's health check: `probe URL [VARIABLE]` succeeds when the URL answers, to the token in that variable."""

import os
import sys
from urllib.request import ProxyHandler, Request, build_opener

url, *variables = sys.argv[1:]
headers = {"Authorization": f"Bearer {os.environ[variables[0]]}"} if variables else {}
try:
    build_opener(ProxyHandler({})).open(Request(url, headers=headers), timeout=8).close()
except OSError as error:
    sys.exit(f"{url}: {error}")
