FROM node:22-bookworm-slim AS build
WORKDIR /app
COPY package.json package-lock.json .npmrc ./
RUN npm ci --ignore-scripts
COPY . .
RUN npm run build && npm prune --omit=dev --ignore-scripts

FROM node:22-bookworm-slim
ENV NODE_ENV=production MALLOC_ARENA_MAX=2
COPY --from=build /app /app
RUN install -d -o node -g node -m 700 /data \
  && chmod +x /app/dist/src/cli/main.js \
  && ln -s /app/dist/src/cli/main.js /usr/local/bin/gonogo
USER node
# The commands' defaults then hold: the store is in /data/.gonogo, and the fleet is mounted at /data/fleet.
WORKDIR /data
VOLUME /data
EXPOSE 3000
# Not /readyz: an orchestrator would restart the bot, and keep warnings from it, for as long as Slack is down.
HEALTHCHECK --start-period=60s \
  CMD ["node", "-e", "fetch('http://127.0.0.1:3000/healthz').then(({ ok }) => process.exit(ok ? 0 : 1))"]
ENTRYPOINT ["gonogo"]
CMD ["serve", "--host", "0.0.0.0"]
