-- The server of the current buffer, and the program that it runs as.

local M = {}

---@param message string
---@param level? integer
function M.notify(message, level)
  vim.notify("Citance: " .. message, level)
end

---@return vim.lsp.Client?
function M.client()
  local client = vim.lsp.get_clients({ name = "citance", bufnr = 0 })[1]
  if not client then
    M.notify("no server is attached to this buffer; see :checkhealth citance", vim.log.levels.ERROR)
  end
  return client
end

---@class citance.Place
---@field uri string
---@field position lsp.Position

---@param client vim.lsp.Client
---@return citance.Place
function M.cursor(client)
  local at = vim.lsp.util.make_position_params(0, client.offset_encoding)
  return { uri = at.textDocument.uri, position = at.position }
end

---Reports an error, and passes on only a result.
---@param client vim.lsp.Client
---@param method string
---@param params table
---@param on_result fun(result: any, client: vim.lsp.Client)
function M.ask(client, method, params, on_result)
  client:request(method --[[@as vim.lsp.protocol.Method.ClientToServer.Request]], params, function(err, result)
    if err then
      M.notify(err.message, vim.log.levels.ERROR)
    else
      on_result(result, client)
    end
  end)
end

---As `ask`, of the current buffer's server.
---@param method string
---@param params fun(client: vim.lsp.Client): table
---@param on_result fun(result: any, client: vim.lsp.Client)
function M.request(method, params, on_result)
  local client = M.client()
  if client then
    M.ask(client, method, params(client), on_result)
  end
end

---The configured `cmd`, with other arguments in place of `lsp`.
---@param arguments string[]
---@return string[]
function M.command(arguments)
  local cmd = (vim.lsp.config.citance or {}).cmd
  local program = vim.tbl_filter(function(part)
    return part ~= "lsp" and part ~= "--stdio"
  end, type(cmd) == "table" and cmd or { "citance" })
  return vim.list_extend(program, arguments)
end

---Runs the program in the working directory. Findings that fail are no failure here.
---@param arguments string[]
---@param on_done fun(printed: string, logged: string)
function M.run(arguments, on_done)
  local on_exit = vim.schedule_wrap(function(done)
    if done.code > 1 then
      M.notify(vim.trim(done.stderr), vim.log.levels.ERROR)
    else
      on_done(done.stdout, done.stderr)
    end
  end)
  local command = M.command(arguments)
  if vim.fn.executable(command[1]) == 1 then
    vim.system(command, { text = true }, on_exit)
  else
    M.notify(command[1] .. " was not found; see :checkhealth citance", vim.log.levels.ERROR)
  end
end

return M
