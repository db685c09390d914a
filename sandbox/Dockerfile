# The sandbox that students' code runs in. `grader image` builds it.
ARG BASE=debian:13-slim
FROM ${BASE}

# A base made offline already has both, and its containers may have no route to a mirror.
RUN if ! command -v javac >/dev/null || ! command -v python3 >/dev/null; then \
        apt-get update \
        && apt-get install -y --no-install-recommends openjdk-25-jdk-headless python3 \
        && rm -rf /var/lib/apt/lists/*; \
    fi

COPY . /opt/sandbox
RUN python3 /opt/sandbox/build_java.py --all /opt/sandbox/jars \
    && python3 -m compileall -q /opt/sandbox/python \
    && chmod -R a+rX /opt/sandbox

USER 65534:65534
WORKDIR /tmp
