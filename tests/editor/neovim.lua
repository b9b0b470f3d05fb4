-- Edits three files as a user would, with Neovim's own client.

local function await(what, is_true)
  assert(vim.wait(120000, is_true, 10), "no " .. what)
end

local function await_verdict(verdict)
  await(verdict, function() return vim.b.basl_verdict == verdict end)
end

local function has_line(pattern)
  return function() return vim.fn.search(pattern, "nw") > 0 end
end

local function fix(underlined)
  await_verdict("violated")
  local found = vim.diagnostic.get(0)[1]
  local text = vim.fn.getline(found.lnum + 1):sub(found.col + 1, found.end_col)
  assert(text == underlined, text)
  vim.api.nvim_win_set_cursor(0, { found.lnum + 1, found.col })
  vim.lsp.buf.code_action()
  await_verdict("holds")
  assert(#vim.diagnostic.get(0) == 0)
end

local function edit()
  vim.ui.select = function(actions, _, choose) choose(actions[1]) end
  vim.cmd("edit ceiling.basl")
  fix("Ceiling(a.most + b.most)")

  vim.cmd("edit user.spad")
  await_verdict("violated")
  vim.fn.search("P(\\zsSigns")
  vim.lsp.buf.definition()
  await("jump", function() return vim.fn.expand("%:t") == "signs.basl" end)
  assert(vim.fn.expand("<cword>") == "Signs")
  fix("(POS, POS) -> POS")

  vim.fn.search("(\\zsPOS, POS")
  vim.lsp.buf.hover()
  await("hover", function() return #vim.api.nvim_list_wins() == 2 end)
  local shown = vim.api.nvim_buf_get_lines(vim.api.nvim_win_get_buf(vim.api.nvim_list_wins()[2]), 0, -1, true)
  assert(table.concat(shown):find("only by overflow: NEG", 1, true), table.concat(shown))
  vim.lsp.buf.rename("PLUS")
  await("rename", has_line("PLUS, PLUS"))

  -- Its import is mended, though not yet saved.
  vim.cmd("buffer user.spad")
  await_verdict("holds")
  local format = vim.lsp.buf.format or vim.lsp.buf.formatting
  format()
  await("layout", has_line("^process P"))
  vim.cmd("wall")
end

local is_done, failure = xpcall(edit, debug.traceback)
io.stderr:write(failure or "")
vim.cmd(is_done and "qall" or "cquit")
