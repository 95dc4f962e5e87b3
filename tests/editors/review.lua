-- From a manuscript with no text to a finished review, by keyboard. Its first work's PDF is in the folder "my pdfs".

local given, await, press = dofile(vim.fs.dirname(arg[0]) .. "/support.lua")

vim.notify = function() end
vim.o.background = given.paper.background
vim.opt.runtimepath:prepend(given.repository)
vim.cmd("filetype on | runtime! plugin/citance.lua")
vim.lsp.config("citance", { cmd = given.command })
vim.lsp.enable("citance")
vim.cmd.edit("main.tex")
local manuscript = vim.api.nvim_get_current_buf()

local function await_status(words)
  await(words, function()
    return (vim.b[manuscript].citance_status or ""):find(words, 1, true) ~= nil
  end)
end

local function await_list(signs)
  await(signs, function()
    local citations = vim.tbl_filter(function(item)
      return item.valid == 1
    end, vim.fn.getqflist())
    return vim
      .iter(citations)
      :map(function(item)
        return item.module
      end)
      :join(", ") == signs
  end)
end

await_status("0/3 citations have text · :Citance library")
press(":Citance library my\\ pdfs<CR>")
await_status("2/3 citations have text · :Citance sync")

local offered
vim.ui.select = function(choices, options, on_choice)
  offered = vim.tbl_map(options.format_item, choices)
  on_choice(choices[1], 1)
end
vim.ui.input = function(_, on_input)
  on_input("tides.pdf")
end
press(":Citance missing<CR>")
await_status("3/3 citations have text")
assert(#offered == 1 and offered[1]:find("^b %(1×%): Tidal .* https://"), vim.inspect(offered))

press(":Citance review<CR>")
await_list("⚠ a, ⚠ b, – a")
assert(vim.bo.buftype == "quickfix" and vim.fn.search("“A saturated mat dries") > 0)
press("o")
await("paper", function()
  return vim.b.citance_paper ~= nil
end)
assert(vim.startswith(vim.api.nvim_get_current_line(), "A saturated mat dries"))

press(":copen<CR>gg/⚠ b<CR>f")
await_list("⚠ a, – a, – a")
press("ggm")
await_list("– a, – a, ☑ a")
assert(#vim.fn.readfile("citance.marks") == 2)
press("Gu")
await_list("⚠ a, – a, – a")
press("gg<CR>:cnext<CR>")
assert(vim.api.nvim_get_current_buf() == manuscript and vim.fn.line(".") == 3, vim.fn.line("."))
io.stdout:write("all held\n")
