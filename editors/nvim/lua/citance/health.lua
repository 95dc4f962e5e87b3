-- :checkhealth citance

local server = require("citance.server")

local M = {}

function M.check()
  vim.health.start("Citance")
  if vim.fn.has("nvim-0.11") == 0 then
    return vim.health.error("Neovim 0.11 or later is needed")
  end
  local command = server.command({ "doctor", "--format=json" })
  if vim.fn.executable(command[1]) == 0 then
    return vim.health.error(command[1] .. " was not found", "See :help citance-install")
  end
  local done = vim.system(command, { text = true }):wait()
  local is_json, doctor = pcall(vim.json.decode, done.stdout, { luanil = { object = true } })
  if not is_json then
    return vim.health.error("`citance doctor` failed: " .. vim.trim(done.stderr))
  end
  vim.health.ok(("citance %s at %s"):format(doctor.version, vim.fn.exepath(command[1])))
  if doctor.provider then
    vim.health.ok(("Models run on the provider %s, because %s"):format(doctor.provider, doctor.reason))
  end
  vim.health.info(("The graph has %s papers; its store is %s"):format(doctor.graph.papers or "no", doctor.graph.store))
  for _, problem in ipairs(doctor.problems) do
    vim.health.error(problem)
  end
  if #vim.lsp.get_clients({ name = "citance" }) > 0 then
    vim.health.ok("The server is running")
  else
    vim.health.warn("The server is not running", 'Call vim.lsp.enable("citance"), and open a manuscript')
  end
end

return M
