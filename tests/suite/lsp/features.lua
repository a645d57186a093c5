-- Uses Neovim's own commands, and looks at what its user would see. An error fails the test.

local shown, performed = {}, 0
vim.o.hidden = true
vim.lsp.handlers['window/showMessage'] = function(_, params) table.insert(shown, params.message) end

local function await(what, condition)
  assert(vim.wait(60000, condition, 5), 'gave up on ' .. what)
end

local function feature(name, perform)
  local ok, why = pcall(perform)
  assert(ok, name .. ': ' .. tostring(why))
  performed = performed + 1
end

local function same(actual, expected)
  assert(vim.deep_equal(actual, expected), vim.inspect(actual))
end

--- Opens a file, and puts the cursor where a pattern first matches.
local function go(path, pattern)
  vim.cmd.buffer(vim.fn.bufadd(path))
  await('the server', function() return #vim.lsp.get_clients({ bufnr = 0 }) == 1 end)
  vim.fn.cursor(1, 1)
  assert(vim.fn.search(pattern, 'c') > 0, pattern)
end

local function jump()
  local function place()
    return ('%s:%d %s'):format(vim.fn.expand('%:t'), vim.fn.line('.'), vim.fn.expand('<cword>'))
  end
  local from = { vim.fn.bufnr(), vim.fn.getpos('.') }
  vim.lsp.buf.definition()
  await('a jump', function() return not vim.deep_equal(from, { vim.fn.bufnr(), vim.fn.getpos('.') }) end)
  return place()
end

local function problems(path, count)
  local buffer = vim.fn.bufadd(path)
  await(count .. ' problems', function() return #vim.diagnostic.get(buffer) == count end)
  return vim.diagnostic.get(buffer)
end

--- The entries that a command would put in a list.
local function listed(command)
  local items
  command({ on_list = function(list) items = list.items end })
  await('a list', function() return items ~= nil end)
  return vim.tbl_map(function(it) return vim.fs.basename(it.filename) .. ':' .. it.lnum end, items)
end

local function hover()
  local window
  vim.lsp.buf.hover()
  await('a window', function()
    window = vim.b.lsp_floating_preview
    return window ~= nil and vim.api.nvim_win_is_valid(window)
  end)
  local lines = vim.api.nvim_buf_get_lines(vim.api.nvim_win_get_buf(window), 0, -1, false)
  vim.api.nvim_win_close(window, true)
  return table.concat(lines, '\n')
end

local function has(text, part)
  assert(text:find(part, 1, true), text)
end

local function await_line(part)
  await(part, function() return vim.fn.getline('.'):find(part, 1, true) ~= nil end)
end

feature('file types', function()
  vim.cmd.edit('windows.def')
  same(vim.bo.filetype, 'def')
  go('defs/wgsl.def', 'number')
  same(vim.bo.filetype, 'defgen')
end)

feature('definition', function() same(jump(), 'shared.def:5 number') end)

feature('references', function()
  local found = listed(function(options) vim.lsp.buf.references(nil, options) end)
  same(found, { 'core.def:2', 'shared.def:5', 'wgsl.def:3', 'wgsl.def:4' })
end)

feature('hover', function()
  has(hover(), '**2 options:** `f32`, `i32`')
  go('defs/wgsl.def', 'abs')
  local text = hover()
  for _, part in ipairs({ 'The distance from zero.', 'Twin in core', '2 permutations, 4 tests' }) do
    has(text, part)
  end
end)

feature('symbols', function()
  same(listed(vim.lsp.buf.document_symbol), { 'wgsl.def:3', 'wgsl.def:4', 'wgsl.def:5', 'wgsl.def:6' })
  same(listed(function(options) vim.lsp.buf.workspace_symbol('sqt', options) end), { 'wgsl.def:5' })
end)

feature('from a test to its overload', function()
  go(vim.fn.glob('out/wgsl/tests/var/sqrt/*', false, true)[1], 'sqrt')
  same(jump(), 'wgsl.def:5 sqrt')
end)

feature('changes on disk', function()
  local original = vim.fn.readfile('defs/core.def')
  vim.fn.writefile({ original[1], 'fn (' }, 'defs/core.def')
  has(problems('defs/core.def', 1)[1].message, 'expected a name')
  vim.fn.writefile(original, 'defs/core.def')
  problems('defs/core.def', 0)
end)

feature('errors and findings of unsaved text', function()
  go('defs/shared.def', 'number')
  vim.cmd('normal! is')
  has(problems('defs/core.def', 1)[1].message, 'unknown constraint `number`')
  same(problems('defs/shared.def', 1)[1].code, 'unused-matcher')
  vim.cmd('normal! x')
  problems('defs/core.def', 0)
end)

feature('completion', function()
  go('defs/core.def', 'fn')
  vim.fn.append('$', 'fn half(a: nu')
  -- A key that is pressed in Insert mode, and holds it until the menu is there.
  vim.keymap.set('i', '<F2>', function()
    await('a menu', function() return vim.fn.complete_info().mode ~= '' and vim.fn.getline('.'):find('number') end)
  end)
  vim.o.completeopt = 'menuone'
  vim.api.nvim_feedkeys(vim.keycode('GA<C-x><C-o><F2><C-y>)<Esc>'), 'x', false)
  same(vim.fn.getline('$'), 'fn half(a: number)')
end)

feature('rename', function()
  go('defs/core.def', 'number')
  vim.lsp.buf.rename('numeric')
  await_line('U: numeric')
  go('defs/shared.def', 'match numeric')
  same(shown, {})
  go('defs/wgsl.def', [[sqrt(\zsvalue]])
  vim.lsp.buf.rename('x')
  await_line('sqrt(x: f32)')
  has(shown[1], 'This renames 2 tests')
end)

feature('a lone file with CRLF and characters outside the BMP', function()
  go(arg[1], [[f(\zsgram]])
  same(vim.bo.fileformat, 'dos')
  local problem = problems(arg[1], 1)[1]
  same(vim.fn.getline(2):sub(problem.col + 1, problem.end_col), 'grem')
  same({ jump(), vim.fn.col('.') }, { 'lone.def:1 gram', #'/* 🎨 */ type ' + 1 })
end)

feature('quick fix', function()
  go(arg[1], 'grem')
  vim.lsp.buf.code_action({ apply = true })
  await_line('/* 🎨 */ fn f(gram, gram)')
  problems(arg[1], 0)
end)

print(('performed %d features'):format(performed))
