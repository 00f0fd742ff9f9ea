# Untried: this image has never been built. scripts/setup stops with a message if the base's apt has no Clang 22.
#   docker build -t inlay . && docker run --gpus all inlay
ARG BASE=nvidia/cuda:13.0.0-devel-ubuntu24.04
FROM ${BASE}

WORKDIR /inlay
COPY scripts/setup scripts/
RUN scripts/setup build
COPY . .
RUN scripts/build
CMD ["scripts/demo"]
