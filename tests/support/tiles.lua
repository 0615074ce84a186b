-- For wrk. Its arguments are a count, then paths in which %d runs from 0 to under that count.
local count, paths
local sent = 0

function init(arguments)
  count = tonumber(arguments[1])
  paths = {unpack(arguments, 2)}
end

function request()
  sent = sent + 1
  return wrk.format("GET", string.format(paths[sent % #paths + 1], sent % count))
end
