-- Uses the server through Neovim's own commands, as a user would. An error ends Neovim with a failure.

-- It keeps the test from hanging, and measures nothing.
local PATIENCE = 60000

local function await(what, condition)
  assert(vim.wait(PATIENCE, condition, 10), "waited in vain for " .. what)
end

local function go_to(pattern)
  vim.fn.cursor(1, 1)
  assert(vim.fn.search(pattern) > 0, "found no " .. pattern)
end

local function text_of(buffer)
  return table.concat(vim.api.nvim_buf_get_lines(buffer, 0, -1, false), "\n")
end

local function has_lens(line, title)
  return vim.iter(vim.lsp.codelens.get({ bufnr = 0 })):any(function(found)
    return found.lens.range.start.line == line - 1 and vim.startswith(found.lens.command.title, title)
  end)
end

local function click(line, title)
  await("the lens " .. title, function() return has_lens(line, title) end)
  vim.ui.select = function(items, options, choose)
    choose(vim.iter(items):find(function(item) return vim.startswith(options.format_item(item), title) end))
  end
  vim.fn.cursor(line, 1)
  vim.lsp.codelens.run()
end

vim.cmd.edit("loans.als")
local loans = vim.api.nvim_get_current_buf()

-- An error stands on its word, and has a fix.
await("the error", function() return #vim.diagnostic.get(loans) == 1 end)
go_to("sequal")
assert(vim.diagnostic.get(loans)[1].col == vim.fn.col(".") - 1)
vim.lsp.buf.code_action({ apply = true })
await("the fix", function() return #vim.diagnostic.get(loans) == 0 end)

-- Completion knows the type before the dot.
go_to("sequel")
local cursor = vim.lsp.util.make_position_params(0, "utf-16")
local offered = vim.lsp.get_clients()[1]:request_sync("textDocument/completion", cursor, PATIENCE, loans).result
assert(#offered == 1 and offered[1].label == "sequel", vim.inspect(offered))

-- Hover shows the comment, and the definition is in the other file.
go_to("Book")
vim.lsp.buf.hover()
await("the hover", function() return vim.b[loans].lsp_floating_preview ~= nil end)
local preview = vim.b[loans].lsp_floating_preview
assert(text_of(vim.api.nvim_win_get_buf(preview)):find("Something to lend."))
vim.api.nvim_win_close(preview, true)
vim.lsp.buf.definition()
await("the definition", function() return vim.fn.expand("%:t") == "stock.als" end)

-- Renaming there reaches the unsaved text here.
go_to("sequel")
await("the client", function() return #vim.lsp.get_clients({ bufnr = 0 }) == 1 end)
vim.lsp.buf.rename("follower")
await("the new name", function() return text_of(loans):find("b.follower") ~= nil end)
vim.cmd.buffer(loans)
vim.lsp.buf.format({ timeout_ms = PATIENCE })
await("both changes to reach the server", function() return #vim.diagnostic.get(loans) == 0 end)

-- Lenses run commands, mark a core, and show an instance.
click(4, "Run")
await("the core", function()
  return vim.iter(vim.diagnostic.get(loans, { lnum = 1 })):any(function(mark) return mark.code == "unsat-core" end)
end)
click(3, "Run")
click(3, "Show: instance found")
await("the instance", function() return text_of(0):find("Book$0", 1, true) ~= nil end)

vim.cmd.wall()
