import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    testTimeout: 120_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 30_000 } },
    // Node itself loads the built package, as it does for users.
    server: { deps: { external: [/web\/dist\//] } },
  },
});
