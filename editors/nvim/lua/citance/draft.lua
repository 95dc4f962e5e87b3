-- The draft of the abstract is shown in a diff, and applied only when the author accepts it.

local server = require("citance.server")

local M = {}

---@class citance.Proposal
---@field buffer integer
---@field changedtick integer The buffer's, when the draft was made for it
---@field edits lsp.TextEdit[]
---@field encoding 'utf-8'|'utf-16'|'utf-32'
---@field scratch integer

---@type citance.Proposal?
local proposal

---@param edit lsp.WorkspaceEdit
---@return string uri, lsp.TextEdit[] edits
local function only_file(edit)
  local versioned = edit.documentChanges and edit.documentChanges[1] --[[@as lsp.TextDocumentEdit?]]
  if versioned then
    return versioned.textDocument.uri, versioned.edits
  end
  local uri = assert(next(edit.changes))
  return uri, edit.changes[uri]
end

function M.discard()
  if proposal then
    vim.api.nvim_buf_delete(proposal.scratch, { force = true })
  end
end

function M.accept()
  local accepted = proposal
  if not accepted then
    return server.notify("there is no draft to accept", vim.log.levels.ERROR)
  end
  M.discard()
  if vim.b[accepted.buffer].changedtick ~= accepted.changedtick then
    return server.notify("the file has changed since the draft was made; draft it again", vim.log.levels.ERROR)
  end
  vim.lsp.util.apply_text_edits(accepted.edits, accepted.buffer, accepted.encoding)
end

---@param edit lsp.WorkspaceEdit
---@param encoding 'utf-8'|'utf-16'|'utf-32'
local function show(edit, encoding)
  M.discard()
  local uri, edits = only_file(edit)
  local buffer, scratch = vim.uri_to_bufnr(uri), vim.api.nvim_create_buf(false, true)
  vim.api.nvim_win_set_buf(0, buffer)
  vim.bo[buffer].buflisted = true
  vim.api.nvim_buf_set_lines(scratch, 0, -1, true, vim.api.nvim_buf_get_lines(buffer, 0, -1, true))
  vim.lsp.util.apply_text_edits(vim.deepcopy(edits), scratch, encoding)
  vim.api.nvim_buf_set_name(scratch, "citance://draft")
  local options = vim.bo[scratch]
  options.syntax, options.bufhidden, options.modifiable = vim.bo[buffer].filetype, "wipe", false

  local manuscript = vim.api.nvim_get_current_win()
  local window = vim.api.nvim_open_win(scratch, true, { split = "right" })
  for _, side in ipairs({ manuscript, window }) do
    vim.api.nvim_win_call(side, function()
      vim.cmd("diffthis | setlocal wrap")
    end)
  end
  vim.wo[window].winbar = "Draft abstract: Enter accepts, q discards"
  vim.api.nvim_win_set_cursor(window, { edits[1].range.start.line + 1, 0 })
  vim.keymap.set("n", "<CR>", M.accept, { buffer = scratch })
  vim.keymap.set("n", "q", M.discard, { buffer = scratch })
  vim.api.nvim_create_autocmd("BufWipeout", {
    buffer = scratch,
    callback = function()
      proposal = nil
      vim.fn.win_execute(manuscript, "diffoff")
    end,
  })
  local changedtick = vim.b[buffer].changedtick
  proposal = { buffer = buffer, changedtick = changedtick, edits = edits, encoding = encoding, scratch = scratch }
end

---@param arguments table Those of the server's command
function M.preview(arguments)
  server.request("workspace/executeCommand", function()
    return { command = "citance.draftAbstract", arguments = { vim.tbl_extend("force", arguments, { preview = true }) } }
  end, function(result, client)
    show(result.edit, client.offset_encoding)
  end)
end

return M
