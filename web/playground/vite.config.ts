import { defineConfig } from "vite";

export default defineConfig({
  // The files work from any directory of any static server.
  base: "./",
  worker: { format: "es" },
  build: { chunkSizeWarningLimit: 1000 },
  // The player and the examples are outside this directory.
  server: { fs: { allow: ["../.."] } },
});
