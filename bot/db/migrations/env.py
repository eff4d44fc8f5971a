"""Alembic's entry point. `bot.db.engine.run_migrations` passes it an open connection."""

from alembic import context

context.configure(connection=context.config.attributes["connection"], render_as_batch=True)
with context.begin_transaction():
    context.run_migrations()
