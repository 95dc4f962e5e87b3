-- How many citations have text, and the one next step. Both are in b:citance_status, for a status line.

local server = require("citance.server")

local M = {}

local STEPS = {
  library = ":Citance library points at your PDFs or Zotero",
  sync = ":Citance sync fetches the cited papers",
  model = ":Citance model downloads the model for verdicts",
  review = ":Citance review",
}

---The steps that the author has been told of.
---@type table<string, boolean>
local told = { review = true }

---@param client vim.lsp.Client
---@param buffer integer
function M.refresh(client, buffer)
  server.ask(client, "citance/works", { uri = vim.uri_from_bufnr(buffer) }, function(manuscript)
    if not manuscript or not vim.api.nvim_buf_is_valid(buffer) then
      return
    end
    local step, status =
      STEPS[manuscript.next], ("%d/%d citations have text"):format(manuscript.withText, manuscript.citations)
    vim.b[buffer].citance_status = step and status .. " · " .. step or status
    vim.cmd.redrawstatus({ bang = true })
    if step and not told[manuscript.next] then
      told[manuscript.next] = true
      server.notify(vim.b[buffer].citance_status)
    end
  end)
end

return M
