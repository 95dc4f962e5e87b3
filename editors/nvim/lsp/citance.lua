---@type vim.lsp.Config
return {
  cmd = { "citance", "lsp" },
  filetypes = { "tex", "plaintex", "rnoweb", "bib", "markdown", "quarto", "rmd" },
  root_markers = { "citance.toml", ".git" },
  handlers = {
    ["citance/worksChanged"] = function(_, _, context)
      local client = assert(vim.lsp.get_client_by_id(context.client_id))
      for buffer in pairs(client.attached_buffers) do
        if vim.fn.bufwinid(buffer) > 0 then
          require("citance.status").refresh(client, buffer)
        end
      end
      require("citance.review").refresh(client)
    end,
  },
  commands = {
    ["citance.draftAbstract"] = function(command)
      require("citance.draft").preview(command.arguments[1] --[[@as table]])
    end,
  },
}
