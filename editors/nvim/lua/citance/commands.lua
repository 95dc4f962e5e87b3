-- :Citance

local draft = require("citance.draft")
local find = require("citance.find")
local library = require("citance.library")
local pdf = require("citance.pdf")
local quickfix = require("citance.quickfix")
local review = require("citance.review")
local server = require("citance.server")
local spans = require("citance.spans")

local M = {}

---The command line reads the disk.
---@return string
local function saved_file()
  vim.cmd("silent! wall")
  return vim.api.nvim_buf_get_name(0)
end

---@param path string
---@return string
local function absolute(path)
  return vim.fn.fnamemodify(path, ":p")
end

---@param command string
---@return fun(files: string[])
local function fill(command)
  return function(patterns)
    local arguments = { "graph", command }
    for _, pattern in ipairs(patterns) do
      local matches = vim.uv.fs_stat(pattern) and {} or vim.fn.glob(pattern, true, true)
      vim.list_extend(arguments, vim.tbl_map(absolute, #matches > 0 and matches or { pattern }))
    end
    server.run(arguments, function(printed, logged)
      server.notify(vim.trim(printed .. logged))
      for _, client in ipairs(vim.lsp.get_clients({ name = "citance" })) do
        client:notify("workspace/didChangeWatchedFiles", { changes = {} })
      end
    end)
  end
end

---@type table<string, fun(arguments: string[])>
local commands = {
  spans = spans.list,
  accept = draft.accept,
  add = fill("add"),
  import = fill("import"),
  search = find.search,
  related = find.related,
  find = find.citation,
  cite = find.cite,
  review = review.open,
  fix = review.fix,
  mark = review.mark,
  unmark = review.unmark,
  library = library.add,
  missing = library.missing,
  attach = library.attach,
}

function commands.draft()
  draft.preview({ uri = vim.uri_from_bufnr(0), mode = "replace" })
end

function commands.pdf()
  pdf.follow(1)
end

function commands.sync()
  server.request("workspace/executeCommand", function()
    return { command = "citance.sync", arguments = { { uri = vim.uri_from_bufnr(0) } } }
  end, function() end)
end

function commands.model()
  server.request("workspace/executeCommand", function()
    return { command = "citance.fetchModel" }
  end, function() end)
end

function commands.check()
  server.run({ "check", "--format=json", saved_file() }, function(printed, logged)
    local report = vim.json.decode(printed)
    local types = { error = "E", warning = "W", hint = "N" }
    local items = vim.tbl_map(function(finding)
      local text = ("%s [%s]"):format(finding.message, finding.rule)
      return {
        filename = finding.file,
        lnum = finding.line,
        col = finding.column,
        vcol = 1,
        type = types[finding.severity],
        text = text,
      }
    end, report.findings)
    quickfix.show("findings", items)
    local checked = report.checked
    local summary = "%d findings. Citations checked: %d against full text, %d against an abstract, %d not at all. %s"
    server.notify(vim.trim(summary:format(#items, checked.full_text, checked.abstract, checked.none, logged)))
  end)
end

function commands.works()
  server.request("citance/works", function()
    return { uri = vim.uri_from_bufnr(0) }
  end, function(manuscript, client)
    local items = {}
    for _, work in ipairs(manuscript and manuscript.works or {}) do
      local state = type(work.state) == "string" and work.state or "not looked up yet"
      for _, citance in ipairs(work.citances) do
        local text = ("%s (%s): %s"):format(work.key, state, citance.sentence)
        table.insert(items, quickfix.item(citance.location, client, { text = text }))
      end
    end
    quickfix.show("cited works", items)
  end)
end

function commands.report(arguments)
  local target = arguments[1] and absolute(arguments[1]) or vim.fn.tempname() .. ".html"
  server.run({ "check", "--format=html", saved_file() }, function(page)
    vim.fn.writefile(vim.split(page, "\n"), target)
    server.notify("wrote " .. target)
    if not arguments[1] then
      vim.ui.open(target)
    end
  end)
end

function commands.doctor()
  vim.cmd.checkhealth("citance")
end

function commands.restart()
  for _, client in ipairs(vim.lsp.get_clients({ name = "citance" })) do
    local buffers = vim.tbl_keys(client.attached_buffers)
    client:stop(true)
    local config = vim.tbl_extend("force", vim.deepcopy(vim.lsp.config.citance), { root_dir = client.root_dir })
    for _, buffer in ipairs(buffers) do
      vim.lsp.start(config, { bufnr = buffer })
    end
  end
end

---@param words string[]
function M.run(words)
  local command = commands[words[1]]
  if command then
    command(vim.list_slice(words, 2))
  else
    server.notify(("there is no command %s; see :help :Citance"):format(words[1]), vim.log.levels.ERROR)
  end
end

---@param typed string
---@param line string
---@return string[]
function M.complete(typed, line)
  if line:find("^%s*%S+%s+%S+%s") then
    return vim.tbl_map(vim.fn.fnameescape, vim.fn.getcompletion(typed, "file"))
  end
  local names = vim.tbl_filter(function(name)
    return vim.startswith(name, typed)
  end, vim.tbl_keys(commands))
  table.sort(names)
  return names
end

return M
