-- Makes wrk fail unless every response is a 200 whose body is the script's argument.

local threads = {}

function setup(thread)
  table.insert(threads, thread)
end

function init(args)
  expected = args[1]
end

function response(status, headers, body)
  if status ~= 200 or body ~= expected then
    wrong = status .. " " .. body
  end
end

local function fail(reason)
  print(reason)
  os.exit(1)
end

function done(summary)
  for _, thread in ipairs(threads) do
    if thread:get("wrong") then
      fail("wrong response: " .. thread:get("wrong"))
    end
  end
  local errors = summary.errors
  if errors.connect + errors.read + errors.write + errors.timeout > 0 then
    fail("some requests got no response")
  end
  print("correct responses: " .. summary.requests)
end
