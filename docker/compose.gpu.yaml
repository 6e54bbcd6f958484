# Laid over compose.yaml: the edge and the workers on an NVIDIA GPU, with the NVIDIA Container Toolkit.
x-gpu: &gpu
  image: workshop-twin:gpu
  deploy:
    resources:
      reservations:
        devices: [{driver: nvidia, count: 1, capabilities: [gpu]}]

services:
  edge:
    <<: *gpu
    build: {context: .., dockerfile: docker/Dockerfile, args: {VARIANT: gpu}}
  worker-infer: *gpu
  worker-train: *gpu
