FROM rust:1.95-slim-trixie AS build
WORKDIR /source
COPY . .
RUN --mount=type=cache,target=/usr/local/cargo/registry \
    --mount=type=cache,target=/source/target \
    cargo build --locked --release && strip -o /skillcensus target/release/skillcensus

FROM debian:trixie-slim
RUN apt-get update \
    && apt-get install -y --no-install-recommends ca-certificates postgresql-client-17 \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --create-home skillcensus
COPY --from=build /skillcensus /usr/local/bin/skillcensus
USER 10001
WORKDIR /home/skillcensus
EXPOSE 8080
ENTRYPOINT ["skillcensus"]
CMD ["serve", "--listen", "0.0.0.0:8080"]
