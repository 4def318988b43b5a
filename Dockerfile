# Holds the archive that `mvn package` has made. See docs/operating.md.
FROM eclipse-temurin:25-jdk AS unpacked
ADD gateway/target/freshet-*.tar.gz /release/
RUN mv /release/freshet-* /opt/freshet

FROM eclipse-temurin:25-jdk
COPY --from=unpacked /opt/freshet /opt/freshet
RUN ln -s /opt/freshet/freshet /usr/local/bin/freshet \
  && freshet prepare \
  && useradd --uid 9050 --home-dir /data freshet \
  && install -d -o freshet /data

USER 9050
WORKDIR /data
VOLUME /data
ENV FRESHET_HOST=0.0.0.0
EXPOSE 9050
ENTRYPOINT ["freshet"]
CMD ["serve", "--admin-token-file", "/data/admin-token"]
