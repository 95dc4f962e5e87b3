-- Plugin managers put a repository's top on the runtime path, and the Neovim plugin is in editors/nvim.
local repository = vim.fs.dirname(vim.fs.dirname(debug.getinfo(1, "S").source:sub(2)))
local plugin = vim.fs.joinpath(repository, "editors", "nvim")
vim.opt.runtimepath:prepend(plugin)
dofile(vim.fs.joinpath(plugin, "plugin", "citance.lua"))
