# From the repository's root: docker build -f deploy/Dockerfile -t morrow .
# The base is slim rather than alpine because the embedded database locks its folder through a glibc addon.
FROM node:24-slim AS build
WORKDIR /src
COPY . .
RUN npm ci --ignore-scripts --no-audit --no-fund && npm run build
# The bundle holds the workspaces, so only the packages that it imports are kept.
RUN npm ci --omit=dev --workspaces=false --ignore-scripts --no-audit --no-fund

FROM node:24-slim
WORKDIR /app
COPY --from=build /src/node_modules node_modules
COPY --from=build /src/package.json /src/LICENSE ./
COPY --from=build /src/bin bin
COPY --from=build /src/dist dist
RUN ln -s /app/bin/morrow.js /usr/local/bin/morrow && install -d -o 1000 -g 1000 -m 700 /data
ENV NODE_ENV=production MORROW_HOST=0.0.0.0 MORROW_PORT=7070 MORROW_DATA=/data
# By number, so that Kubernetes can tell that it is not root.
USER 1000:1000
VOLUME /data
EXPOSE 7070
HEALTHCHECK --start-period=60s --interval=10s --timeout=10s \
  CMD ["node", "-e", "fetch(`http://127.0.0.1:${process.env.MORROW_PORT}/health/ready`).then((answer) => process.exit(answer.ok ? 0 : 1))"]
ENTRYPOINT ["morrow"]
CMD ["serve"]
