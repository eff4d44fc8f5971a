FROM python:3.14-slim AS build
RUN python -m venv /opt/voidfarer
COPY requirements.lock /src/
RUN /opt/voidfarer/bin/pip install --no-cache-dir --require-hashes -r /src/requirements.lock
COPY pyproject.toml README.md LICENSE /src/
COPY bot /src/bot
COPY cogs /src/cogs
COPY rules /src/rules
RUN /opt/voidfarer/bin/pip install --no-cache-dir --no-deps /src

FROM python:3.14-slim
RUN useradd --system --uid 10001 voidfarer && install -d -o voidfarer /data
COPY --from=build /opt/voidfarer /opt/voidfarer
ENV PATH=/opt/voidfarer/bin:$PATH VOIDFARER_DATABASE_URL=sqlite:////data/voidfarer.db PYTHONUNBUFFERED=1
ENV VOIDFARER_MONITORING_PORT=9464
USER voidfarer
WORKDIR /data
VOLUME /data
HEALTHCHECK --interval=30s --timeout=10s --start-period=2m CMD ["voidfarer", "health"]
ENTRYPOINT ["voidfarer"]
