vim.filetype.add({ extension = { cowl = "cowl" } })
vim.lsp.config("cowl", { cmd = { "cowl", "lsp" }, filetypes = { "cowl" } })
vim.lsp.enable("cowl")
vim.lsp.codelens.enable() -- running totals
