-- The review mode: every citation in the quickfix list, the doubtful first, with the paper's sentence under it.

local library = require("citance.library")
local pdf = require("citance.pdf")
local quickfix = require("citance.quickfix")
local server = require("citance.server")
local spans = require("citance.spans")

local M = {}

local TITLE = "review"
local SIGNS =
  { doubtful = "⚠", unclear = "?", ["without-text"] = "∅", pending = "…", backed = "✓", marked = "☑" }

---@class citance.Citation
---@field key string
---@field location lsp.Location
---@field sentence string
---@field assessment string
---@field verdict string|userdata
---@field remarks string[]
---@field quotes { text: string, place: string }[]

---The manuscript and the quickfix list of the last review.
---@type { uri: string, id: integer }?
local shown

---@param citations citance.Citation[]
---@param client vim.lsp.Client
---@return vim.quickfix.entry[]
local function items_of(citations, client)
  local items = {}
  for _, citation in ipairs(citations) do
    local module = ("%s %s"):format(SIGNS[citation.assessment] or "–", citation.key)
    table.insert(items, quickfix.item(citation.location, client, { module = module, text = citation.sentence }))
    local notes =
      { type(citation.verdict) == "string" and citation.verdict or citation.assessment:gsub("-", " ") .. "." }
    for _, quote in ipairs(citation.quotes) do
      table.insert(notes, ("“%s” (%s)"):format(quote.text, quote.place))
    end
    -- These have no place, so :cnext passes over them.
    for _, note in ipairs(vim.list_extend(notes, citation.remarks)) do
      table.insert(items, { text = "    " .. note })
    end
  end
  return items
end

---@param undo boolean
local function set_mark(undo)
  server.request("workspace/executeCommand", function(client)
    local values = vim.tbl_extend("force", server.cursor(client), { undo = undo })
    return { command = "citance.markChecked", arguments = { values } }
  end, function() end)
end

function M.mark()
  set_mark(false)
end

function M.unmark()
  set_mark(true)
end

function M.fix()
  vim.lsp.buf.code_action({ context = { only = { "quickfix" }, diagnostics = {} } })
end

---What the key does, it does at the citation that the cursor is on or under in the list.
---@param key string
---@param action fun()
---@param description string
local function map(key, action, description)
  vim.keymap.set("n", key, function()
    local list, items, number = vim.api.nvim_get_current_win(), vim.fn.getqflist(), vim.fn.line(".")
    if not shown or vim.fn.getqflist({ id = 0 }).id ~= shown.id then
      return vim.api.nvim_feedkeys(key, "n", false)
    end
    while items[number].valid == 0 do
      number = number - 1
    end
    vim.cmd.cc({ count = number })
    action()
    vim.api.nvim_set_current_win(list)
  end, { buffer = true, desc = description })
end

function M.open()
  local uri = vim.uri_from_bufnr(0)
  server.request("citance/citations", function()
    return { uri = uri }
  end, function(citations, client)
    if not citations or #citations == 0 then
      return server.notify("nothing is cited yet")
    end
    quickfix.show(TITLE, items_of(citations, client))
    shown = { uri = uri, id = vim.fn.getqflist({ id = 0 }).id }
    vim.cmd.copen()
    vim.wo[0][0].winbar = "Enter edit · o paper · p PDF · f fix · m mark · u unmark · a attach"
    vim.wo[0][0].wrap, vim.wo[0][0].linebreak = true, true
    map("o", spans.follow, "Open the quote in the paper")
    map("p", pdf.follow, "Open the quote in the PDF")
    map("f", M.fix, "Choose a fix")
    map("m", M.mark, "Mark as checked")
    map("u", M.unmark, "Take the mark away")
    map("a", library.attach, "Attach a PDF")
  end)
end

---Brings the review up to date, if it is the present list.
---@param client vim.lsp.Client
function M.refresh(client)
  local review = shown
  if review and vim.fn.getqflist({ id = 0 }).id == review.id then
    server.ask(client, "citance/citations", { uri = review.uri }, function(citations)
      local list = vim.fn.getqflist({ id = review.id, idx = 0, winid = 0 })
      local line = list.winid ~= 0 and vim.fn.line(".", list.winid)
      vim.fn.setqflist({}, "r", { id = review.id, items = items_of(citations or {}, client), idx = list.idx })
      if line then
        vim.fn.win_execute(list.winid, tostring(line))
      end
    end)
  end
end

return M
