# From the top of a checkout: docker build -f deploy/Dockerfile -t starshard:0.1.0 .

FROM python:3.11-slim AS wheel
COPY . /source
WORKDIR /source
# Folders of this checkout or names of packages, as in --build-arg PLUGINS="./deploy/plugins/plots".
ARG PLUGINS=""
# This builds the browser client and the console too, with a Node that it fetches.
RUN pip wheel --no-deps --wheel-dir /wheels /source $PLUGINS

FROM python:3.11-slim AS base
# numba's cache is keyed by CPU. With one model for every machine, kernels that are compiled here load anywhere.
# For Arm, give --build-arg CPU_MODEL=generic.
ARG CPU_MODEL=x86-64-v3
ENV NUMBA_CPU_NAME=$CPU_MODEL NUMBA_CPU_FEATURES="" STARSHARD_CACHE_DIR=/opt/starshard PYTHONUNBUFFERED=1
# Not in a virtual environment: KubeRay runs `ray` from a login shell, which resets PATH.
RUN --mount=from=wheel,source=/wheels,target=/wheels --mount=source=constraints.txt,target=/constraints.txt \
    pip install --no-cache-dir --constraint /constraints.txt /wheels/*.whl

FROM base AS prepared
RUN starshard prepare --postgres 17 --postgres 18 && chmod -R a+rX /opt/starshard

FROM base
RUN useradd --uid 10001 --create-home starshard && install -d -o starshard /data
COPY --from=prepared --chown=10001 /opt/starshard /opt/starshard
ENV PATH=$PATH:/opt/starshard/programs/postgresql-18/bin:/opt/starshard/programs/postgresql-17/bin
USER 10001
WORKDIR /data
EXPOSE 7400 7500
ENTRYPOINT ["starshard"]
CMD ["--help"]
