-- Where the author's PDFs are, and the cited works that still lack one.

local server = require("citance.server")

local M = {}

---Takes the path that was typed, or else asks for one.
---@param typed string[]? Its words, since a path can have spaces.
---@param prompt string
---@param on_uri fun(uri: string)
local function with_path(typed, prompt, on_uri)
  local function take(path)
    if path and path ~= "" then
      on_uri(vim.uri_from_fname(vim.fs.abspath(path)))
    end
  end
  if typed and #typed > 0 then
    take(table.concat(typed, " "))
  else
    vim.ui.input({ prompt = prompt, completion = "file" }, take)
  end
end

---@param client vim.lsp.Client
---@param uri string
---@param key string
---@param typed string[]?
local function attach_to(client, uri, key, typed)
  with_path(typed, ("The PDF of %s: "):format(key), function(pdf)
    local command = { command = "citance.attachPdf", arguments = { { uri = uri, key = key, pdf = pdf } } }
    server.ask(client, "workspace/executeCommand", command, function()
      server.notify(key .. " is now quoted from that PDF")
    end)
  end)
end

---@param words string[]
function M.add(words)
  with_path(words, "A folder of PDFs, or Zotero's data folder: ", function(folder)
    server.request("workspace/executeCommand", function()
      return { command = "citance.addLibrary", arguments = { { folder = folder } } }
    end, function(result)
      server.notify(("PDFs in your libraries: %d"):format(result.pdfs))
    end)
  end)
end

---To the key under the cursor.
---@param words? string[]
function M.attach(words)
  local uri, buffer = vim.uri_from_bufnr(0), vim.api.nvim_get_current_buf()
  server.request("textDocument/prepareRename", function(client)
    return vim.lsp.util.make_position_params(0, client.offset_encoding)
  end, function(range, client)
    if not range then
      return server.notify("there is no key under the cursor", vim.log.levels.ERROR)
    end
    local item = vim.lsp.util.locations_to_items({ { uri = uri, range = range } }, client.offset_encoding)[1]
    local key = vim.api.nvim_buf_get_text(buffer, item.lnum - 1, item.col - 1, item.lnum - 1, item.end_col - 1, {})[1]
    attach_to(client, uri, key, words)
  end)
end

function M.missing()
  local uri = vim.uri_from_bufnr(0)
  server.request("citance/works", function()
    return { uri = uri }
  end, function(manuscript, client)
    if not manuscript or #manuscript.missing == 0 then
      return server.notify("no cited work is known to lack text")
    end
    local function label(work)
      return ("%s (%d×): %s  %s"):format(work.key, work.citations, work.title, work.link)
    end
    vim.ui.select(manuscript.missing, { prompt = "Attach a PDF to which?", format_item = label }, function(work)
      if work then
        attach_to(client, uri, work.key)
      end
    end)
  end)
end

return M
