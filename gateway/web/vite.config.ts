import { defineConfig } from "vite";

export default defineConfig(({ mode }) => ({
  root: mode === "console" ? "console" : ".",
  // Relative, so that the page also works under a path behind a proxy.
  base: "./",
  build: {
    outDir: mode === "console" ? "../dist/console" : "dist/game",
    emptyOutDir: true,
    assetsInlineLimit: 0,
    chunkSizeWarningLimit: 1100,
    modulePreload: false,
    license: { fileName: "licences.txt" },
  },
  worker: { format: "es" },
}));
