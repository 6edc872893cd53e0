# From the project's root: docker build -f deploy/Dockerfile -t eciton:0.2.0 .
# With --target python, the image has Python, scikit-learn and Eciton's package too.
ARG BUILDER=docker.io/library/rust:1.95-bookworm
# BusyBox adds a megabyte, and the tar that copying files to and from a pod needs.
ARG RUNTIME=docker.io/library/busybox:1.37-musl

# Its glibc must be as new as the builder's.
ARG PYTHON=docker.io/library/python:3.12-slim-bookworm

FROM ${BUILDER} AS build
WORKDIR /source
COPY . .
RUN sh deploy/build-static.sh /out/eciton && mkdir /out/work

FROM build AS wheel
RUN apt-get update && apt-get install -y --no-install-recommends python3-venv && python3 -m venv /venv \
    && ECITON_COMMAND=/out/eciton /venv/bin/pip wheel --no-deps --wheel-dir /out/wheel .

FROM ${PYTHON} AS python
# More packages for pip, with spaces between them.
ARG PACKAGES=
RUN --mount=from=wheel,source=/out/wheel,target=/wheel pip install --no-cache-dir /wheel/*.whl ${PACKAGES}
COPY --from=build --chown=65532:65532 /out/work /work
ENV HOME=/work
WORKDIR /work
USER 65532:65532
ENTRYPOINT ["eciton"]

FROM ${RUNTIME}
COPY --from=build /out/eciton /usr/local/bin/eciton
COPY --from=build --chown=65532:65532 /out/work /work
ENV HOME=/work
WORKDIR /work
USER 65532:65532
ENTRYPOINT ["/usr/local/bin/eciton"]
