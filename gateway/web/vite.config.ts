import { defineConfig } from "vite";

export default defineConfig({
  // Relative, so that the page also works under a path behind a proxy.
  base: "./",
  build: {
    assetsInlineLimit: 0,
    chunkSizeWarningLimit: 900,
    modulePreload: false,
    license: { fileName: "licences.txt" },
  },
  worker: { format: "es" },
});
