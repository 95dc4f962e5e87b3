vim.api.nvim_create_user_command("Citance", function(call)
  require("citance.commands").run(call.fargs)
end, {
  desc = "Citance: citations, evidence and the abstract",
  nargs = "+",
  complete = function(typed, line)
    return require("citance.commands").complete(typed, line)
  end,
})

vim.keymap.set("n", "<Plug>(citance-follow)", function()
  require("citance.spans").follow()
end, { desc = "Open the quoted sentence in the cited paper" })

vim.api.nvim_create_autocmd("FileType", {
  group = vim.api.nvim_create_augroup("citance", {}),
  pattern = "markdown",
  callback = function(event)
    if vim.bo[event.buf].buftype == "nofile" and #vim.lsp.get_clients({ name = "citance" }) > 0 then
      require("citance.spans").prepare_hover(event.buf)
    end
  end,
})

vim.api.nvim_create_autocmd({ "LspAttach", "BufWinEnter" }, {
  group = "citance",
  callback = function(event)
    for _, client in ipairs(vim.lsp.get_clients({ name = "citance", bufnr = event.buf })) do
      require("citance.status").refresh(client, event.buf)
    end
  end,
})
