-- Starts basl's language server for `.basl`, `.spad` and `.prop` files. It needs Neovim 0.7 or later.
-- Save it as ~/.config/nvim/plugin/basl.lua. For the status line, b:basl_verdict has the file's verdict.

---@param notice { uri: string, verdict: string }
local function keep_verdict(_, notice)
  vim.api.nvim_buf_set_var(vim.uri_to_bufnr(notice.uri), "basl_verdict", notice.verdict)
  vim.cmd("redrawstatus!")
end

---@type integer?
local client

---@param buffer integer
local function attach(buffer)
  local config = {
    name = "basl",
    cmd = { "basl", "lsp" },
    root_dir = vim.fn.getcwd(),
    handlers = { ["basl/verdict"] = keep_verdict },
    on_exit = function() client = nil end,
  }
  client = client or (vim.lsp.start or vim.lsp.start_client)(config)
  if client then
    vim.lsp.buf_attach_client(buffer, client)
  end
end

vim.api.nvim_create_autocmd({ "BufRead", "BufNewFile" }, {
  pattern = { "*.basl", "*.spad", "*.prop" },
  callback = function(event)
    vim.bo[event.buf].filetype = event.file:match("%a+$")
    vim.bo[event.buf].commentstring = "// %s"
    vim.bo[event.buf].omnifunc = "v:lua.vim.lsp.omnifunc"
    attach(event.buf)
  end,
})
