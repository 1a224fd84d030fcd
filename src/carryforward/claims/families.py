"""Tools and styles that compete for one job. Choosing one member of a family says something of the others."""

from msgspec import Struct


class Family(Struct, frozen=True):
    attribute: str
    members: str  # separated by commas; after a slash, another spelling
    job: str = ""  # words for the job itself, which do not narrow a choice down to a part of the project
    # Projects often have two of these side by side, so a second one is a doubt, not a replacement.
    shared: bool = False
    personal: bool = False  # the person's own equipment, whatever the project


FAMILIES = (
    Family("package_manager", "npm, pnpm, yarn, bun", "package dependency install script manager management js node"),
    Family(
        "python_package_manager",
        "pip, poetry, uv, pipenv, conda, pdm, hatch, pip-tools",
        "package dependency install environment manager management python venv",
    ),
    Family("test_runner", "jest, vitest, mocha, jasmine, ava, karma", "test testing unit runner framework"),
    Family("python_test_runner", "pytest, unittest, nose2", "test testing unit runner framework python"),
    Family("browser_tests", "playwright, cypress, selenium, puppeteer, webdriverio", "test testing e2e end browser"),
    Family("linter", "eslint, biome, oxlint, tslint", "lint linting linter"),
    Family("python_linter", "ruff, flake8, pylint", "lint linting linter python"),
    Family("formatter", "prettier, dprint, black, yapf, autopep8, ruff format", "format formatting", shared=True),
    Family("type_checker", "mypy, pyright, pyre, basedpyright", "type checking checker check"),
    Family("bundler", "webpack, vite, esbuild, rollup, parcel, rspack, turbopack", "bundling build", shared=True),
    Family("build_tool", "maven, gradle, bazel, sbt, cmake, meson", "build building tool system"),
    Family("monorepo_tool", "nx, turborepo, lerna", "monorepo workspace"),
    Family(
        "database",
        """postgres/postgresql, mysql, mariadb, sqlite, mongodb/mongo, dynamodb, cockroachdb, sql server/mssql,
        firestore, cassandra, couchdb""",
        "database db storage persistence data store",
        shared=True,
    ),
    Family("cache", "redis, memcached, valkey", "cache caching", shared=True),
    Family("message_broker", "kafka, rabbitmq, sqs, nats, pulsar, activemq", "queue message messaging", shared=True),
    Family("job_queue", "celery, rq, dramatiq, sidekiq, resque, bullmq", "background job task queue worker"),
    Family("orchestrator", "airflow, dagster, prefect, luigi", "orchestration pipeline scheduling workflow"),
    Family("warehouse", "snowflake, bigquery, redshift, databricks, clickhouse", "warehouse data", shared=True),
    Family("search_engine", "elasticsearch, opensearch, solr, meilisearch, typesense, algolia", "search"),
    Family("orm", "prisma, drizzle, typeorm, sequelize, knex, kysely, sqlalchemy, peewee", "orm query database db"),
    Family("ui_framework", "react, vue, svelte, angular, solidjs, preact, ember", "ui framework", shared=True),
    Family("web_framework", "django, flask, fastapi, litestar, express, fastify, koa, hono, nestjs", "web framework"),
    Family("site_generator", "hugo, jekyll, gatsby, astro, eleventy, next.js/nextjs, nuxt, remix", "", shared=True),
    Family("docs_generator", "sphinx, mkdocs, docusaurus, vitepress", "doc documentation site"),
    Family("css", "tailwind, bootstrap, styled-components, css modules, sass/scss", "css styling style", shared=True),
    Family("state_library", "redux, zustand, mobx, jotai, recoil, pinia, vuex", "state management"),
    Family("http_client", "axios, ky, superagent, httpx, aiohttp, urllib3", "http request call client", shared=True),
    Family("date_library", "moment.js/momentjs, dayjs/day.js, date-fns, luxon", "date time handling"),
    Family("validation", "zod, yup, joi, valibot, pydantic, marshmallow", "validation schema", shared=True),
    Family("dataframes", "pandas, polars", "dataframe data", shared=True),
    Family("ml_framework", "pytorch, tensorflow, jax", "model training", shared=True),
    Family("api_style", "graphql, grpc, trpc", "api", shared=True),
    Family(
        "ci",
        "github actions, gitlab ci, circleci, jenkins, travis/travis ci, buildkite, azure pipelines, teamcity",
        "ci cd build pipeline",
    ),
    Family("forge", "github, gitlab, bitbucket, gitea, codeberg", "hosting code source", shared=True),
    Family("hosting", "heroku, vercel, netlify, fly.io, railway, cloudflare pages, github pages", "hosting deploy"),
    Family("cloud", "aws, gcp/google cloud, azure, digitalocean, hetzner", "cloud hosting deploy", shared=True),
    Family("containers", "docker, podman", "container"),
    Family("infrastructure", "terraform, opentofu, pulumi, cloudformation, cdk", "infrastructure infra"),
    Family("web_server", "nginx, caddy, traefik, haproxy", "proxy reverse web"),
    Family("auth_provider", "auth0, okta, clerk, cognito, keycloak", "auth authentication login"),
    Family("payments", "stripe, paypal, paddle, braintree, adyen", "payment billing", shared=True),
    Family("mail_provider", "sendgrid, mailgun, postmark, ses", "email mail sending"),
    Family("analytics", "posthog, mixpanel, amplitude, google analytics", "analytics telemetry", shared=True),
    Family("monitoring", "datadog, new relic, grafana, honeycomb", "monitoring metric", shared=True),
    Family("error_tracking", "sentry, rollbar, bugsnag", "error tracking"),
    Family("issue_tracker", "jira, linear, trello, asana, github issues, youtrack", "issue ticket tracking bug"),
    Family("team_chat", "slack, discord, microsoft teams, mattermost, zulip", "chat", shared=True),
    Family("indentation", "tabs, spaces", "indentation indent indenting"),
    Family("quotes", "single quotes, double quotes", "string literal"),
    Family("spelling", "british spelling/british english, american spelling/american english", "doc comment"),
    Family("docstring_style", "google-style/google style, numpy-style/numpy style, sphinx-style", "docstring"),
    Family("merge_style", "squash merges/squash merge, merge commits, rebase merges", "pr pull request merging"),
    Family("modules", "esm/es modules, commonjs/cjs", "module import"),
    Family(
        "editor",
        "vim, neovim/nvim, emacs, vs code/vscode, intellij, pycharm, zed, helix, sublime text/sublime",
        "editor editing ide",
        personal=True,
    ),
    Family("shell", "bash, zsh, fish, nushell, powershell", "shell terminal", personal=True),
    Family("system", "macos/a mac, windows, linux, ubuntu, fedora, debian, nixos", "laptop machine os", personal=True),
)

# Each spelling, with its family and the member's first spelling.
MEMBERS = {
    spelling: (family, member.strip().split("/")[0])
    for family in FAMILIES
    for member in family.members.split(",")
    for spelling in member.strip().split("/")
}
# Members that are everyday words too. They count beside a rival, the name of their job, or a capital letter.
EVERYDAY = frozenset(
    """tabs spaces black express linear fish windows hatch parcel karma ember recoil remix railway
    paddle clerk slack bootstrap react sublime prefect amplitude""".split()  # noqa: SIM905
)
