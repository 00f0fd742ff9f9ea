# Untried: this image has never been built. docs/testing.md says what has been.
#   docker build -t inlay . && docker run --gpus all inlay
# Ubuntu 24.04 has no Clang 22, so scripts/setup takes Clang 19 there.
ARG BASE=nvidia/cuda:13.0.0-devel-ubuntu24.04
FROM ${BASE}

WORKDIR /inlay
COPY scripts/setup scripts/
RUN scripts/setup build
COPY . .
RUN scripts/build
CMD ["scripts/demo"]
