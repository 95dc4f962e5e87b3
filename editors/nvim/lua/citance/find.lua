-- Works to choose from. The chosen one is cited, and gets an entry if it has none.

local quickfix = require("citance.quickfix")
local server = require("citance.server")

local M = {}

---@class citance.Choice
---@field id string
---@field key string?
---@field title string
---@field byline string
---@field remark string?
---@field spans { text: string, location: lsp.Location? }[]

---@param value any
---@return string?
local function given(value)
  return type(value) == "string" and value ~= "" and value or nil
end

---@param client vim.lsp.Client
---@param place citance.Place
---@param id string
local function cite(client, place, id)
  local arguments = { { uri = place.uri, position = place.position, id = id } }
  client:request("workspace/executeCommand", { command = "citance.cite", arguments = arguments }, function(err, result)
    if err then
      server.notify(err.message, vim.log.levels.ERROR)
    elseif result.added then
      server.notify(("%s is added to %s, which is not written yet"):format(result.key, vim.uri_to_fname(result.uri)))
    end
  end, vim.uri_to_bufnr(place.uri))
end

---@param choice citance.Choice
---@return string
local function label(choice)
  local remark, quote = given(choice.remark), choice.spans[1]
  return ("%s: %s (%s)%s%s"):format(
    given(choice.key) or "new entry",
    choice.title,
    choice.byline,
    remark and " [" .. remark .. "]" or "",
    quote and " “" .. quote.text .. "”" or ""
  )
end

---@param client vim.lsp.Client
---@param choices citance.Choice[]
local function list_quotes(client, choices)
  local items = {}
  for _, choice in ipairs(choices) do
    for _, span in ipairs(choice.spans) do
      if type(span.location) == "table" then
        table.insert(items, quickfix.item(span.location, client, { module = choice.id }))
      end
    end
  end
  if #items > 0 then
    vim.fn.setqflist({}, " ", { title = "Citance: found sentences", items = items })
  end
end

---The answer is a list of choices, or has one with the place that they are for.
---@param method string
---@param params fun(place: citance.Place): table
---@param if_none string
local function choose(method, params, if_none)
  local buffer, changedtick, place = vim.api.nvim_get_current_buf(), vim.b.changedtick, nil
  server.request(method, function(client)
    place = server.cursor(client)
    return params(place)
  end, function(answer, client)
    local choices, at = answer.choices or answer, assert(place)
    if #choices == 0 then
      return server.notify(if_none)
    end
    list_quotes(client, choices)
    vim.ui.select(choices, { prompt = "Cite which?", format_item = label }, function(choice)
      if choice and vim.b[buffer].changedtick ~= changedtick then
        server.notify("the file has changed meanwhile; ask again", vim.log.levels.ERROR)
      elseif choice then
        cite(client, { uri = at.uri, position = answer.position or at.position }, choice.id)
      end
    end)
  end)
end

---@param words string[]
function M.search(words)
  local function search(query)
    if given(query) then
      choose("citance/search", function(place)
        return { uri = place.uri, query = query }
      end, "nothing was found")
    end
  end
  if #words > 0 then
    search(table.concat(words, " "))
  else
    vim.ui.input({ prompt = "Search your bibliography and the graph: " }, search)
  end
end

function M.related()
  choose("citance/related", function(place)
    return { uri = place.uri }
  end, "the graph has no related work; :Citance sync fetches some")
end

function M.citation()
  choose("workspace/executeCommand", function(place)
    return { command = "citance.findCitation", arguments = { vim.tbl_extend("force", place, { preview = true }) } }
  end, "neither the bibliography nor the graph has a work on this")
end

---@param words string[]
function M.cite(words)
  local client = server.client()
  if client then
    cite(client, server.cursor(client), table.concat(words, " "))
  end
end

return M
