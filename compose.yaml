# One process on SQLite:           docker compose up -d
# Two sharded ones on PostgreSQL:  docker compose --profile postgres up -d shard-0 shard-1
x-bot: &bot
  build: .
  image: voidfarer
  # Also after a reboot. In a crash loop the bot itself waits, to stay within Discord's 1,000 logins a day.
  restart: unless-stopped

x-shard: &shard
  <<: *bot
  profiles: [postgres]
  depends_on:
    postgres:
      condition: service_healthy
  volumes:
    - data:/data # for `voidfarer move`

x-sharding: &sharding
  DISCORD_TOKEN: ${DISCORD_TOKEN:?Put DISCORD_TOKEN in .env}
  PGPASSWORD: ${POSTGRES_PASSWORD:-}
  VOIDFARER_DATABASE_URL: postgresql://voidfarer@postgres/voidfarer
  VOIDFARER_SHARD_COUNT: 8
  VOIDFARER_MONITORING_HOST: ${VOIDFARER_MONITORING_HOST:-}

services:
  bot:
    <<: *bot
    environment:
      DISCORD_TOKEN: ${DISCORD_TOKEN:?Put DISCORD_TOKEN in .env}
      VOIDFARER_BACKUP_DAYS: ${VOIDFARER_BACKUP_DAYS:-}
      VOIDFARER_MONITORING_HOST: ${VOIDFARER_MONITORING_HOST:-}
    volumes:
      - data:/data

  shard-0:
    <<: *shard
    environment:
      <<: *sharding
      VOIDFARER_SHARD_IDS: 0-3

  shard-1:
    <<: *shard
    environment:
      <<: *sharding
      VOIDFARER_SHARD_IDS: 4-7

  postgres:
    image: postgres:18
    profiles: [postgres]
    restart: unless-stopped
    environment:
      POSTGRES_USER: voidfarer
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-} # PostgreSQL refuses to start without one
    healthcheck:
      test: [CMD, pg_isready, --username, voidfarer, --host, localhost]
      interval: 5s
      retries: 12
    volumes:
      - postgres:/var/lib/postgresql

volumes:
  data:
  postgres:
