ARG BASE=debian:12-slim

FROM ${BASE} AS build
WORKDIR /src
COPY scripts/setup scripts/packages.txt scripts/
RUN scripts/setup build package
COPY . .
RUN scripts/package -DKNOLL_TESTS=OFF

FROM ${BASE}
COPY --from=build /src/build/knoll_*.deb /tmp/
RUN apt-get update -qq \
    && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends /tmp/knoll_*.deb \
    && rm -rf /tmp/knoll_*.deb /var/lib/apt/lists/* /var/cache/apt \
    && mkdir /worlds
COPY docker/healthcheck /usr/local/bin/
ENV KNOLL_HOST=0.0.0.0 KNOLL_PORT=8080 KNOLL_WORLDS=/worlds
USER 65532:65532
EXPOSE 8080
HEALTHCHECK --interval=10s --timeout=3s CMD ["healthcheck"]
ENTRYPOINT ["knoll"]
CMD ["serve"]
