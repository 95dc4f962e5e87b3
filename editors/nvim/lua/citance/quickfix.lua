-- Citance's lists are quickfix lists.

local M = {}

---@param title string
---@param items vim.quickfix.entry[]
function M.show(title, items)
  vim.fn.setqflist({}, " ", { title = "Citance: " .. title, items = items })
  vim.cmd.cwindow({ mods = { split = "botright" } })
end

---@param location lsp.Location
---@param client vim.lsp.Client
---@param fields table
---@return vim.quickfix.entry
function M.item(location, client, fields)
  return vim.tbl_extend("force", vim.lsp.util.locations_to_items({ location }, client.offset_encoding)[1], fields)
end

return M
