FROM rust:1.95-bookworm AS build
WORKDIR /source
COPY . .
RUN --mount=type=cache,target=/usr/local/cargo/registry \
    --mount=type=cache,target=/source/target \
    cargo build --release --locked --package countersign --bin countersign \
    && cp target/release/countersign /countersign

FROM debian:bookworm-slim
RUN apt-get update \
    && apt-get install -y --no-install-recommends ca-certificates tini tzdata tesseract-ocr \
        tesseract-ocr-deu tesseract-ocr-fra tesseract-ocr-ita tesseract-ocr-nld \
        tesseract-ocr-pol tesseract-ocr-spa \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --user-group countersign \
    && install -d -o countersign -g countersign -m 700 /var/lib/countersign
COPY --from=build /countersign /usr/local/bin/countersign
COPY LICENSE NOTICE crates/paper/fonts/OFL.txt /usr/share/doc/countersign/
USER 10001:10001
ENV COUNTERSIGN_DATA=/var/lib/countersign
VOLUME /var/lib/countersign
EXPOSE 8080
# tini reaps a tesseract whose parser was killed.
ENTRYPOINT ["tini", "--", "countersign"]
CMD ["serve", "--listen", "0.0.0.0:8080"]
