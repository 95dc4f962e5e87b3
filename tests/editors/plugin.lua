-- The Neovim plugin, installed from the repository's top as a plugin manager would. It runs in a copy of the examples.

local given, await, press = dofile(vim.fs.dirname(arg[0]) .. "/support.lua")

local function text()
  return table.concat(vim.api.nvim_buf_get_lines(0, 0, -1, true), "\n")
end

local said = {}
vim.notify = function(message)
  table.insert(said, message)
end

local function await_message(words)
  await(words, function()
    return table.concat(said, "\n"):find(words, 1, true) ~= nil
  end)
  said = {}
end

local function await_quickfix(title)
  await(title, function()
    return vim.fn.getqflist({ title = true }).title == "Citance: " .. title
  end)
  vim.cmd.cclose()
  return vim.fn.getqflist()
end

vim.opt.runtimepath:prepend(given.repository)
vim.cmd("filetype on | runtime! plugin/citance.lua")
vim.lsp.config("citance", { cmd = given.command })
vim.lsp.enable("citance")
vim.keymap.set("n", "gz", "<Plug>(citance-follow)")

vim.cmd.edit("latex/paper.tex")
local manuscript = vim.api.nvim_get_current_buf()

local function return_to(words)
  vim.cmd("silent! only | buffer " .. manuscript)
  assert(vim.fn.search(words, "cw") > 0, words)
end

local function has_finding(rule)
  return vim.iter(vim.diagnostic.get(manuscript)):any(function(diagnostic)
    return diagnostic.code == rule
  end)
end

local function await_paper(line)
  await("paper", function()
    return vim.b.citance_paper ~= nil
  end)
  assert(vim.startswith(vim.api.nvim_get_current_line(), line), vim.api.nvim_get_current_line())
  assert(#vim.api.nvim_buf_get_extmarks(0, vim.api.nvim_create_namespace("citance.spans"), 0, -1, {}) == 1)
  assert(vim.fn.bufwinid(manuscript) > 0, "the manuscript is no longer shown")
end

await("diagnostic", function()
  return has_finding("abstract-missing")
end)

-- A hover, and its second link.
vim.fn.search("okoro2021")
await("quotes", function()
  local at = vim.lsp.util.make_position_params(0, "utf-8")
  return not vim.inspect(vim.lsp.buf_request_sync(0, "textDocument/hover", at, 10000)):find("Still reading")
end)
press("K")
await("hover", function()
  return vim.b.lsp_floating_preview ~= nil
end)
vim.api.nvim_set_current_win(vim.b.lsp_floating_preview)
assert(vim.fn.search("^> A .*linear") > 0, text())
press("<CR>")
await_paper("A linear model")

-- The first link, with no hover; and both in the quickfix list.
vim.cmd("1")
return_to("okoro2021")
press("gz")
await_paper("The mean hue")
return_to("okoro2021")
vim.cmd("Citance spans")
local spans = await_quickfix("reference spans")
assert(vim.startswith(spans[2].text, "A linear model"), vim.inspect(spans))

-- A diagnostic, the same finding in the quickfix list, and its fix.
return_to("amsel2018")
press("ciwamsel2081<Esc>")
await("undefined key", function()
  return has_finding("undefined-key")
end)
vim.cmd("Citance check")
assert(await_quickfix("findings")[2].text == "no entry has the key `amsel2081` [undefined-key]")
return_to("amsel2081")
vim.lsp.buf.code_action({ apply = true, context = { only = { "quickfix" }, diagnostics = {} } })
await("fix", function()
  return text():find("amsel2018") ~= nil and not has_finding("undefined-key")
end)

-- A draft by command, discarded; then by code action, accepted and undone.
local before = text()
local function await_draft()
  await("draft", function()
    return vim.api.nvim_buf_get_name(0) == "citance://draft"
  end)
  assert(vim.wo.diff and text():find("\\begin{abstract}", 1, true))
  assert(table.concat(vim.api.nvim_buf_get_lines(manuscript, 0, -1, true), "\n") == before, "it was applied unseen")
end
vim.cmd("Citance draft")
await_draft()
press("q")
assert(text() == before and not vim.wo.diff)
return_to("Watering Moss")
vim.lsp.buf.code_action({ apply = true, context = { only = { "refactor" }, diagnostics = {} } })
await_draft()
local drafted = text()
vim.api.nvim_buf_call(manuscript, function()
  vim.cmd("let &undolevels = &undolevels")
end)
press("<CR>")
assert(text() == drafted and not vim.wo.diff)
press("u")
assert(text() == before, "one undo did not restore the file")

-- A search and a sentence's sources: each cites the first choice, and one undo takes that back.
vim.ui.select = function(choices, _, on_choice)
  on_choice(choices[1], 1)
end
for command, cited in pairs({
  ["search forecast storms"] = "retain \\citep{lindqvist2020} more",
  find = "rainfall~\\citep{vale2019,",
}) do
  return_to("retain more than")
  vim.cmd("let &undolevels = &undolevels | Citance " .. command)
  await(cited, function()
    return text() ~= before
  end)
  assert(text():find(cited, 1, true), text())
  assert(#vim.fn.getqflist() > 0)
  press("u")
  assert(text() == before)
end
vim.cmd("Citance related")
await_message("no related work")

-- The other commands.
await("looked-up work", function()
  vim.fn.setqflist({}, "f")
  vim.cmd("Citance works")
  return vim.startswith(await_quickfix("cited works")[1].text, "vale2019 (full-text): Moss mats")
end)
return_to("Watering Moss")
vim.cmd("Citance report my\\ report.html")
await_message("wrote")
assert(vim.fn.readfile("my report.html")[1] == "<!doctype html>")
vim.cmd("Citance import *.jsonl")
await_message("4 papers imported")
vim.cmd("Citance add references.bib")
await_message("references.bib")
vim.cmd("Citance sync")
await_message("cited works, there is")
local old = vim.lsp.get_clients({ bufnr = 0 })[1].id
vim.cmd("Citance restart")
await("new server", function()
  local clients = vim.lsp.get_clients({ bufnr = 0 })
  return #clients == 1 and clients[1].id ~= old
end)
assert(vim.deep_equal(vim.fn.getcompletion("Citance re", "cmdline"), { "related", "report", "restart", "review" }))
vim.cmd("Citance doctor")
await("health", function()
  return text():find("The server is running") ~= nil
end)
assert(text():find("provider cpu") and not text():find("ERROR"), text())
vim.cmd.help(":Citance")
assert(vim.api.nvim_get_current_line():find("*:Citance*", 1, true))
io.stdout:write("all held\n")
