---@meta weft
--# selene: allow(unused_variable)
-- For editors: add this folder to lua-language-server's `workspace.library`. docs/lua.md is the
-- reference, and a test holds both against the bindings.

---@alias weft.Form "source"|"ir"|"spirv"|"binary"
---@alias weft.Property
---| "tokens"
---| "dispatched"
---| "reducible"
---| "structured"
---| "typed-memory"
---| "plain-integers"
---| "imported"
---| "opencl-expanded"
---| "wrapped"
---| "flat-arrays"
---| "expanded"
---| "inlined"
---| "promoted"
---| "unrolled"
---| "direct-resources"
---| "stage-io"
---| "bound"
---| "laid-out"
---| "finished"
---| "hints-lowered"
---| "declared"

---@alias weft.Kind "function"|"block"|"instruction"|"parameter"|"global"|"constant"|"metadata"
---@alias weft.Entry string|table|fun(unit: weft.Unit)
---@alias weft.AnyValue weft.Function|weft.Block|weft.Instruction|weft.Value
---@alias weft.Place weft.Instruction|weft.SpirvInstruction|weft.Function|weft.Value|weft.Location
--- A list is for the parts of a vector, array or struct.
---@alias weft.Operand weft.AnyValue|number|boolean|any[]
---@alias weft.Trait "atomic"|"derivative"|"ends_invocation"|"gathers"|"per_lane"|"per_wave"|"samples"
---@alias weft.Values number|boolean|string|table

---@class weft.Location
---@field file? string
---@field line? integer
---@field column? integer
---@field function_name? string the source's function around it
---@field inlined_at? weft.Location the call to that function, once it is inlined

--- An operation's name or a function, and then the operands.
---@class weft.Call
---@field [integer] string|weft.Operand
---@field type? string of the result, where the operands do not tell

---@class weft.Operation
---@field name string
---@field types string such as "f:==", for the result and the operands; empty for SPIR-V's
---@field effect "pure"|"looks_up"|"reads"|"writes"|"convergent"|"convergent_writes"|"marks_place"
---@field traits table<weft.Trait, true>
---@field meaning string

---@class weft.TypeInfo
---@field kind "integer"|"float"|"vector"|"array"|"struct"|"handle"|"pointer"|"void"|"other"
---@field scalar string of a vector; otherwise the type itself
---@field bits? integer of a number, or of each in a vector
---@field count? integer of the parts; 0 for an array without a bound
---@field element? string of a vector or array
---@field members? string[] of a struct

---@class weft.LoadOptions
---@field profile? string -T, such as "cs_6_5"
---@field entry? string -E
---@field target? string --target
---@field target_env? string -fspv-target-env
---@field optimization_level? integer 0 to 3
---@field defines? string|string[] NAME or NAME=VALUE
---@field include_directories? string|string[]
---@field extensions? string|string[] -fspv-extension
---@field flags? string|string[] any others, as a line or as words

---@class weft.SourceOptions: weft.LoadOptions
---@field name? string for diagnostics; its extension gives the language

---@class weft.ListOptions: weft.LoadOptions
---@field language? string "hlsl" or "ir"

---@class weft.RunOptions
---@field start_after? string
---@field stop_after? string
---@field skip? string|string[]
---@field print_before? string|string[]
---@field print_after? string|string[]
---@field print_cfg? string|string[]
---@field print_changed? boolean
---@field verify_each? boolean
---@field time_passes? boolean
---@field report? string the path of an HTML page to write

---@class weft.JobOptions
---@field entry? string an entry point; in the simulator, any function
---@field groups? integer|integer[]
---@field wave? integer
---@field inputs? table<string, weft.Values>

---@class weft.SimulateOptions: weft.JobOptions
---@field trace? boolean
---@field max_steps? integer
---@field races? boolean whether a data race counts as undefined behaviour
---@field allow_findings? boolean undefined behaviour is listed, rather than an error

---@class weft.DispatchOptions: weft.JobOptions
---@field device? string a part of its name
---@field timeout? number in seconds

---@class weft.PassDeclaration
---@field run fun(unit: weft.Unit)
---@field name? string
---@field summary? string
---@field takes? weft.Form any, unless the pass needs or provides a property
---@field needs? weft.Property|weft.Property[]
---@field provides? weft.Property|weft.Property[]
---@field invalidates? weft.Property|weft.Property[]

---@class weft.PassDescription
---@field name string
---@field summary string
---@field takes weft.Form
---@field gives weft.Form
---@field needs weft.Property[]
---@field provides weft.Property[]
---@field invalidates weft.Property[]
---@field includes string[] the passes whose work it does too
---@field options { name: string, summary: string, default: boolean|integer|string }[]

---@class weft.Diagnostic: weft.Location
---@field severity "note"|"warning"|"error"
---@field message string
---@field flag string

---@class weft.Declaration
---@field name string
---@field type string as HLSL spells it
---@field attributes { name: string, arguments: any[] }[]
---@field object? string of a resource or an array of them, such as "Texture2D"
---@field fields? weft.Declaration[] of a struct, or of the struct in an array or buffer
---@field parameters weft.Declaration[]
---@field location? weft.Location

---@class weft.Loop
---@field header weft.Block
---@field depth integer
---@field blocks weft.Block[]

---@class weft.Region: weft.Loop
---@field token? weft.Instruction

---@class weft
local weft = {}

--- Reads HLSL, LLVM IR, SPIR-V or a saved unit.
---@param path string
---@param options? weft.LoadOptions
---@return weft.Unit
function weft.load(path, options) end

--- Makes a unit of text.
---@param text string
---@param options? weft.SourceOptions
---@return weft.Unit
function weft.source(text, options) end

--- Runs a file or a unit through its stock pipeline.
---@param unit string|weft.Unit
---@param options? weft.LoadOptions
---@return weft.Unit
function weft.compile(unit, options) end

--- A copy of the stock pipeline "vulkan", "opencl" or "dxil", or a pipeline of these entries.
---@param source? string|weft.Entry[]
---@return weft.Pipeline
function weft.pipeline(source) end

--- One of weft's passes with options, or a pass written in Lua.
---@param name string|weft.PassDeclaration
---@param options? table<string, boolean|integer|string>
---@return weft.Entry
function weft.pass(name, options) end

--- LLVM's passes, as `opt -passes` spells them.
---@param passes string
---@return weft.Entry
function weft.llvm(passes) end

--- Repeats until nothing changes.
---@param body weft.Entry
---@param rounds? integer the most; 16 by default
---@return weft.Entry
function weft.fixpoint(body, rounds) end

--- Chooses by the target or the options, before the run starts.
---@param condition fun(options: weft.Options): any
---@param yes weft.Entry
---@param no? weft.Entry
---@return weft.Entry
function weft.when(condition, yes, no) end

--- The operations that a pass on IR can call.
---@return weft.Operation[]
function weft.operations() end

--- What weft's passes declare.
---@return weft.PassDescription[]
function weft.passes() end

--- A list of entries. A pass is named as "simplify", or "simplify:2" for its second occurrence.
---@class weft.Pipeline
---@field [integer] weft.Entry
local Pipeline = {}

---@param ... weft.Entry
---@return weft.Pipeline
function Pipeline:append(...) end

--- Finds a wrong order from the declarations alone.
---@param options? weft.ListOptions by default HLSL and IR, each with and without optimization
---@return boolean right
---@return string? message
function Pipeline:check(options) end

---@return weft.Pipeline
function Pipeline:copy() end

---@param pass string
---@return boolean
function Pipeline:has(pass) end

---@param pass string
---@param ... weft.Entry
---@return weft.Pipeline
function Pipeline:insert_after(pass, ...) end

---@param pass string
---@param ... weft.Entry
---@return weft.Pipeline
function Pipeline:insert_before(pass, ...) end

--- The passes that would run.
---@param options? weft.ListOptions
---@return string[]
function Pipeline:list(options) end

--- A bare name removes every occurrence.
---@param pass string
---@return weft.Pipeline
function Pipeline:remove(pass) end

--- A bare name replaces every occurrence.
---@param pass string
---@param ... weft.Entry
---@return weft.Pipeline
function Pipeline:replace(pass, ...) end

--- Raises an error if the unit gets one.
---@param unit weft.Unit
---@param options? weft.RunOptions
---@return weft.Unit
function Pipeline:run(unit, options) end

--- A copy from one pass to another, both included.
---@param first? string
---@param last? string
---@return weft.Pipeline
function Pipeline:slice(first, last) end

---@return string
function Pipeline:text() end

--- Like `run`, but neither raises nor prints.
---@param unit weft.Unit
---@param options? weft.RunOptions
---@return boolean done
---@return string diagnostics
function Pipeline:try(unit, options) end

---@class weft.Options
---@field arguments string[]
---@field debug boolean
---@field defines string[]
---@field entry string
---@field extensions string[]
---@field language "hlsl"|"ir"|"spirv"
---@field maximal_reconvergence boolean
---@field optimization_level integer
---@field stage string such as "cs"; empty without a profile
---@field target "vulkan"|"opencl"|"dxil"
---@field triple string
---@field validate boolean

---@class weft.Unit
---@field form weft.Form
---@field options weft.Options
---@field path string
local Unit = {}

--- Adds resources, variables and `export` functions, and gives them by name.
---@param text string
---@return table<string, any>
function Unit:add_hlsl(text) end

--- Adds functions and globals in LLVM's syntax, and gives them by name.
---@param text string
---@return table<string, any>
function Unit:add_ir(text) end

---@return { name: string, id: integer, set: integer, binding: integer, count: integer }[]
function Unit:bindings() end

--- The binary.
---@return string
function Unit:bytes() end

---@return weft.Unit
function Unit:clone() end

---@param type string such as "<2 x float>"
---@param value weft.Operand
---@return weft.Value
function Unit:constant(type, value) end

---@param id integer
---@return weft.SpirvInstruction?
function Unit:definition(id) end

---@return weft.Diagnostic[]
function Unit:diagnostics() end

--- A unified diff, or nil if the two are the same.
---@param other weft.Unit
---@return string?
function Unit:diff(other) end

--- Runs on a Vulkan device.
---@param options? weft.DispatchOptions
---@return weft.Result
function Unit:dispatch(options) end

--- The control-flow graphs, for Graphviz.
---@return string
function Unit:dot() end

--- The compilation fails when this pass ends.
---@param message string
---@param at? weft.Place
function Unit:error(message, at) end

---@return { path: string, text: string }[]
function Unit:files() end

--- A function or global, by its name in the IR.
---@param name string
---@return weft.Function|weft.Value|nil
function Unit:find(name) end

--- Those with a body.
---@return fun(): weft.Function
function Unit:functions() end

---@return fun(): weft.Value
function Unit:globals() end

---@return fun(): weft.Instruction
function Unit:instructions() end

---@param message string
---@param at? weft.Place
function Unit:note(message, at) end

--- Those that hold now.
---@return weft.Property[]
function Unit:properties() end

--- What -Fre writes, as tables.
---@return table
function Unit:reflect() end

--- Writes the binary, or a saved unit before `emit` and for names that end in .weft or .spvasm.
---@param path string
function Unit:save(path) end

--- The text of a saved unit.
---@return string
function Unit:serialize() end

---@param options? weft.SimulateOptions
---@return weft.Result
function Unit:simulate(options) end

---@param opcode? string such as "OpDecorate"
---@return fun(): weft.SpirvInstruction
function Unit:spirv(opcode) end

--- The source, IR or SPIR-V assembly.
---@return string
function Unit:text() end

---@return { pass: string, seconds: number, changed: boolean }[]
function Unit:timings() end

---@param type string
---@return weft.TypeInfo
function Unit:type_info(type) end

---@param message string
---@param at? weft.Place
---@param flag? string for -Wno-FLAG; "script" by default
function Unit:warn(message, at, flag) end

---@class weft.Function
---@field attributes table<string, true|string> LLVM's, such as { convergent = true }
---@field blocks weft.Block[]
---@field declaration? weft.Declaration
---@field kind weft.Kind
---@field name string
---@field parameters weft.Value[]
---@field type string
---@field users weft.Instruction[]
---@field value nil
local Function = {}

---@param name string such as "vk::binding"
---@param ... integer|string|weft.Value
function Function:add_attribute(name, ...) end

---@param name string
function Function:remove_attribute(name) end

--- An empty block, which needs a terminator.
---@param name? string
---@return weft.Block
function Function:add_block(name) end

---@return fun(): weft.Instruction
function Function:instructions() end

--- The natural loops, each before those inside it.
---@return weft.Loop[]
function Function:loops() end

--- The convergence regions: the function's own, at depth 0, and then the loops'.
---@return weft.Region[]
function Function:regions() end

---@return string
function Function:text() end

---@class weft.Block
---@field continue_target? weft.Block
---@field divergent boolean whether some lanes may be here while others are elsewhere
---@field dominator? weft.Block the immediate one
---@field instructions weft.Instruction[]
---@field kind weft.Kind
---@field merge? weft.Block
---@field name string
---@field parent weft.Function
---@field predecessors weft.Block[]
---@field successors weft.Block[]
---@field terminator? weft.Instruction
---@field type string
---@field value nil
local Block = {}

--- Adds an instruction before the terminator, if there is one, or a phi after the others.
---@param what string|weft.Call
---@param ... weft.Operand
---@return weft.Instruction
function Block:append(what, ...) end

---@param other weft.Block
---@return boolean
function Block:dominates(other) end

---@return string
function Block:text() end

---@class weft.Instruction
---@field attributes? table<string, true|string> LLVM's, of a call and its callee
---@field block weft.Block
---@field callee? weft.Function
---@field cases? { value?: weft.Value, block: weft.Block }[] of a branch or switch; the default is last
---@field convergent boolean
---@field divergent boolean whether the result may differ between lanes
---@field element_type? string what an `alloca` holds, or a `getelementptr` starts from
---@field elements nil
---@field flags table<"exact"|"nsw"|"nuw"|"precise"|"relaxed"|"volatile", true>
---@field incoming? { value: weft.AnyValue, block: weft.Block }[] of a phi
---@field indices? integer[] of `extractvalue`, `insertvalue` and `shufflevector`, from 0
---@field kind weft.Kind
---@field location? weft.Location
---@field name string
---@field next? weft.Instruction in its block
---@field opcode string such as "fadd"
---@field operands weft.AnyValue[] for a call, its arguments
---@field operation? string such as "hlsl.all", "spirv.OpDot" or "llvm.umax"
---@field predicate? string of a comparison, such as "ult", or of an `atomicrmw`
---@field token? weft.Instruction
---@field traits table<weft.Trait, true> of an operation
---@field type string
---@field undefined false
---@field unsigned nil
---@field users weft.Instruction[]
---@field value nil
local Instruction = {}

--- Splits the block here, and puts an `if` with two empty sides into the gap.
---@param condition weft.AnyValue|boolean
---@return weft.Block yes
---@return weft.Block no
function Instruction:branch_before(condition) end

function Instruction:erase() end

---@param what string|weft.Call text is in LLVM's syntax, with $1, $2... for the other arguments
---@param ... weft.Operand
---@return weft.Instruction
function Instruction:insert_after(what, ...) end

---@param what string|weft.Call text is in LLVM's syntax, with $1, $2... for the other arguments
---@param ... weft.Operand
---@return weft.Instruction
function Instruction:insert_before(what, ...) end

---@param other weft.Instruction of the same function
function Instruction:move_before(other) end

--- Gives a phi its value for the edges from a block, or takes them away.
---@param block weft.Block
---@param value? weft.Operand
function Instruction:set_incoming(block, value) end

--- Moves this and all after it to a new block, to which the old one jumps.
---@return weft.Block
function Instruction:split() end

--- Gives its users the value instead, and erases it.
---@param value weft.Operand
function Instruction:replace(value) end

--- The value itself goes on using this instruction, if it does.
---@param value weft.Operand
function Instruction:replace_uses(value) end

---@param position integer from 1
---@param value weft.Operand
function Instruction:set_operand(position, value) end

---@return string
function Instruction:text() end

--- A parameter, global or constant.
---@class weft.Value
---@field declaration? weft.Declaration
---@field element_type? string what a global holds
---@field elements? weft.Value[] of a constant vector, array or struct
---@field initializer? weft.Value of a global
---@field kind weft.Kind
---@field name string
---@field type string
---@field undefined boolean whether it is `undef` or `poison`
---@field unsigned? integer of an integer constant
---@field users weft.Instruction[]
---@field value? number|boolean of a scalar constant; an integer is taken as signed
local Value = {}

---@param name string such as "vk::binding"
---@param ... integer|string|weft.Value
function Value:add_attribute(name, ...) end

---@param name string
function Value:remove_attribute(name) end

---@return string
function Value:text() end

---@class weft.SpirvInstruction
---@field location? weft.Location
---@field opcode string such as "OpIAdd"
---@field operands (integer|string)[] ids and literals, strings, and the names of enumerants
---@field result? integer
---@field section string such as "annotations"
---@field type? integer
local SpirvInstruction = {}

function SpirvInstruction:erase() end

---@param instruction table such as { "OpIAdd", a, b, type = t }; a result gets a new id
---@return weft.SpirvInstruction
function SpirvInstruction:insert_after(instruction) end

---@param instruction table
---@return weft.SpirvInstruction
function SpirvInstruction:insert_before(instruction) end

--- The result keeps its id.
---@param instruction table
function SpirvInstruction:replace(instruction) end

---@param position integer from 1
---@param value number|string|weft.SpirvInstruction
function SpirvInstruction:set_operand(position, value) end

---@return string
function SpirvInstruction:text() end

---@class weft.Result
---@field findings { message: string, location?: weft.Location }[]
---@field trace string
---@field printed string a line for each thread that called `printf`
local Result = {}

--- Raises an error unless the resource starts with these values.
---@param name string
---@param values weft.Values
---@param tolerance? number
---@return weft.Result
function Result:expect(name, values, tolerance) end

---@param name string
---@return (number|boolean)[]
function Result:get(name) end

---@return string
function Result:text() end

return weft
