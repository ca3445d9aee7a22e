# `longplay serve` as a custom container for Inference Endpoints, or for any Docker host.
# docs/server.md says how to build and run it.
FROM python:3.11-slim

# The CPU kernels are compiled at the first start.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends gcc libc6-dev \
    && rm -rf /var/lib/apt/lists/*

# A layer of its own: this is most of the image, and it seldom changes.
# PyTorch's Linux wheels bring their own CUDA libraries.
RUN pip install --no-cache-dir torch==2.13.0

COPY . /opt/longplay
RUN pip install --no-cache-dir /opt/longplay \
    && useradd --create-home longplay

USER longplay
# A volume mounted on a folder that the image lacks would belong to root.
RUN mkdir /home/longplay/.cache
ENV NVIDIA_VISIBLE_DEVICES=all NVIDIA_DRIVER_CAPABILITIES=compute,utility PYTHONUNBUFFERED=1

# Inference Endpoints mounts the model's repository here. With no model_card/ in this folder,
# the server uses the one that was built into the image.
WORKDIR /repository

EXPOSE 8000
HEALTHCHECK --start-period=10m \
    CMD ["python", "-c", "from urllib.request import urlopen; urlopen('http://127.0.0.1:8000/health')"]

# This refuses to start without LONGPLAY_API_KEY or LONGPLAY_PROXY_AUTH=true.
CMD ["longplay", "serve", "--host", "0.0.0.0", "--port", "8000"]
