# From the project's root: docker build -f deploy/Dockerfile -t eciton:0.2.0 .
ARG BUILDER=docker.io/library/rust:1.95-bookworm
# BusyBox adds a megabyte, and the tar that copying files to and from a pod needs.
ARG RUNTIME=docker.io/library/busybox:1.37-musl

FROM ${BUILDER} AS build
WORKDIR /source
COPY . .
RUN sh deploy/build-static.sh /out/eciton && mkdir /out/work

FROM ${RUNTIME}
COPY --from=build /out/eciton /usr/local/bin/eciton
COPY --from=build --chown=65532:65532 /out/work /work
ENV HOME=/work
WORKDIR /work
USER 65532:65532
ENTRYPOINT ["/usr/local/bin/eciton"]
