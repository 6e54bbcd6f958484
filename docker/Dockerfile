# From the repository's root: docker build --file docker/Dockerfile --tag workshop-twin .
# With --build-arg VARIANT=gpu it holds CUDA torch and onnxruntime-gpu.
ARG VARIANT=cpu

FROM python:3.11-slim AS tools
ENV UV_NO_CACHE=1 UV_COMPILE_BYTECODE=1 UV_CONSTRAINT=/source/requirements.txt UV_PYTHON=/opt/twin/bin/python
RUN pip install --no-cache-dir 'uv==0.12.*' && python -m venv /opt/twin
WORKDIR /source
COPY pyproject.toml requirements.txt ./

FROM tools AS cpu
RUN uv pip install --torch-backend cpu --requirements pyproject.toml

# ONNX Runtime finds CUDA through the loader, in the libraries that torch brought.
FROM tools AS gpu
RUN uv pip install --requirements pyproject.toml \
    && uv pip uninstall onnxruntime \
    && uv pip install "onnxruntime-gpu==$(sed -n 's/^onnxruntime==//p' requirements.txt)" \
    && find /opt/twin/lib -type d -path '*/nvidia/*/lib' > /opt/twin/cuda.conf

FROM tools AS wheel
COPY . .
RUN uv build --wheel --build-constraints requirements.txt --out-dir /wheel

FROM ${VARIANT} AS libraries

FROM python:3.11-slim
COPY --from=libraries /opt/twin /opt/twin
RUN --mount=from=wheel,source=/wheel,target=/wheel \
    /opt/twin/bin/pip install --no-cache-dir --no-deps /wheel/*.whl \
    && if [ -f /opt/twin/cuda.conf ]; then cp /opt/twin/cuda.conf /etc/ld.so.conf.d/ && ldconfig; fi \
    && useradd --uid 10001 --user-group --create-home twin \
    && install --directory --owner twin --group twin --mode 700 /data /cache /backups
COPY --chmod=755 docker/probe.py /usr/local/bin/probe
ENV PATH=/opt/twin/bin:$PATH PYTHONUNBUFFERED=1 TWIN_HOME=/data XDG_CACHE_HOME=/cache
USER 10001:10001
WORKDIR /data
VOLUME ["/data", "/cache"]
EXPOSE 8000
HEALTHCHECK --start-period=2m CMD ["probe", "http://localhost:8000/healthz"]
ENTRYPOINT ["workshop-twin"]
CMD ["serve", "--host", "0.0.0.0"]
