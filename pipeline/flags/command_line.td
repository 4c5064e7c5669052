// Every flag that weft takes: DXC's, and its own. read_options.cc and command_line.cc give them their
// meaning.

include "llvm/Option/OptParser.td"

// The flags of these groups make up Options, so a saved unit records them.
def Recorded : OptionGroup<"">;
class RecordedGroup<string title> : OptionGroup<title>, Group<Recorded>, HelpText<title>;
def Source : RecordedGroup<"Source">;
def Code : RecordedGroup<"Code generation">;
def Interface : RecordedGroup<"Resources and stage interface">;
def Warnings : RecordedGroup<"Warnings">;

class TitledGroup<string title> : OptionGroup<title>, HelpText<title>;
def Output : TitledGroup<"Outputs">;
def Pipeline : TitledGroup<"Pipeline">;
def General : TitledGroup<"General">;
def Ignored : TitledGroup<"Accepted, and without effect on SPIR-V">;
// DXC takes these with -spirv, and does nothing that weft could. Without it, the line is more likely
// meant for Direct3D. The help text of these is the reason that the warning or the error gives.
def Idle : TitledGroup<"Ignored with -spirv, and otherwise refused">;
// The help text of these is the reason that the error gives.
def Refused : TitledGroup<"Refused">;

// As in DXC, the flags that come from FXC may start with a slash.
class Prefixes<string name> {
  list<string> all = !if(!eq(!substr(name, 0, 1), "f"), ["-"], ["-", "/"]);
}
class Switch<string name, string help = ""> : Flag<Prefixes<name>.all, name>, HelpText<help>;
// -Tvalue or -T value
class Value<string name, string meta, string help = "">
    : JoinedOrSeparate<Prefixes<name>.all, name>, MetaVarName<meta>, HelpText<help>;
// -name value
class Next<string name, string meta, string help = "">
    : Separate<Prefixes<name>.all, name>, MetaVarName<meta>, HelpText<help>;
// -name value value ...
class Several<string name, int count, string meta, string help = "">
    : MultiArg<["-"], name, count>, MetaVarName<meta>, HelpText<help>;
// -name=value
class Equals<string name, string meta, string help = "">
    : Joined<["-"], name # "=">, MetaVarName<meta>, HelpText<help>;
// --name
class LongSwitch<string name, string help> : Flag<["--"], name>, HelpText<help>;
// --name=value or --name value
multiclass Long<string name, string meta, string help> {
  def NAME : Joined<["--"], name # "=">, MetaVarName<meta>, HelpText<help>;
  def : Separate<["--"], name>, Alias<!cast<Option>(NAME)>;
}

let Group = Source in {
def T : Value<"T", "PROFILE", "Stage and shader model, as in ps_6_0, cs_6_6 or lib_6_3">;
def E : Value<"E", "NAME", "The entry point (default: main)">;
defm export : Long<"export", "FUNCTION", "Put this function in a library, as `export` does">;
def D : Value<"D", "NAME[=VALUE]", "Define a macro">;
def I : Value<"I", "FOLDER", "Search this folder for includes">;
def HV : Value<"HV", "YEAR", "HLSL version: 2016, 2017, 2018, 2021 (default), 202x or 202y">;
def enable_16bit_types : Switch<"enable-16bit-types", "Make half and min16 types 16 bits wide">;
def Gec : Switch<"Gec", "HLSL 2016, in which each invocation may write to its own copy of a uniform">;
def ignore_line_directives : Switch<"ignore-line-directives", "Ignore #line">;
def legacy_macro_expansion : Flag<["-", "/"], "flegacy-macro-expansion">,
    HelpText<"Expand a macro's arguments before ## pastes them, as FXC does">;
def Zpr : Switch<"Zpr", "Matrices are row-major by default">;
def Zpc : Switch<"Zpc", "Matrices are column-major by default (default)">;
}

let Group = Code in {
defm target : Long<"target", "TRIPLE", "The target, instead of -T's or the module's">;
def target_env : Equals<"fspv-target-env", "ENV",
    "vulkan1.0 to vulkan1.4, vulkan1.1spirv1.4 or universal1.5">;
def extension : Equals<"fspv-extension", "NAME", "Allow only the extensions named; KHR allows all of those">;
def O0 : Switch<"O0", "Only legalize">;
def Od : Switch<"Od">, Alias<O0>;
def : Flag<["-", "/"], "fcgl">, Alias<O0>;
def O1 : Switch<"O1">;
def O2 : Switch<"O2">;
def O3 : Switch<"O3", "Optimize (default); also -O1 and -O2">;
def Vd : Switch<"Vd", "Do not validate the result">;
def Gis : Switch<"Gis", "IEEE strictness: no reassociation or contraction">;
def finite_math_only : Switch<"ffinite-math-only", "Assume that no value is a NaN or infinite">;
def no_finite_math_only : Switch<"fno-finite-math-only">;
def denorm : Value<"denorm", "MODE", "32-bit denormals: any (default), preserve or ftz">;
def Zi : Switch<"Zi", "Include sources and lines">;
def debug : Equals<"fspv-debug", "WHAT",
    "file, source, line, tool; vulkan-with-source for variables; steps to keep them all">;
def entrypoint_name : Equals<"fspv-entrypoint-name", "NAME", "The entry point's name in SPIR-V">;
def maximal_reconvergence : Switch<"fspv-enable-maximal-reconvergence",
    "Ask the device for maximal reconvergence">;
def vulkan_memory_model : Switch<"fspv-use-vulkan-memory-model", "Use the Vulkan memory model">;
def reflect : Switch<"fspv-reflect", "Add decorations for semantics, counters and HLSL types">;
def max_id : Next<"fspv-max-id", "HEX", "The largest id (default: 3FFFFF)">;
}

let Group = Interface in {
foreach kind = ["b", "s", "t", "u"] in
def kind # _shift : Several<"fvk-" # kind # "-shift", 2, "N SPACE",
    "Add N to the bindings of " # kind # " registers in a space, or in all">;
def auto_shift_bindings : Switch<"fvk-auto-shift-bindings", "Also shift resources without a register">;
def bind_register : Several<"fvk-bind-register", 4, "REG SPACE BINDING SET", "Bind one register">;
def : Several<"vkbr", 4, "">, Alias<bind_register>;
def bind_globals : Several<"fvk-bind-globals", 2, "BINDING SET", "Bind $Globals">;
foreach kind = ["counter", "resource", "sampler"] in
def bind_ # kind # _heap : Several<"fvk-bind-" # kind # "-heap", 2, "BINDING SET",
    "Bind the " # kind # " heap">;
def auto_binding_space : Next<"auto-binding-space", "SPACE", "The set of resources that name no space">;
def dx_layout : Switch<"fvk-use-dx-layout", "Lay out buffers as DirectX does">;
def gl_layout : Switch<"fvk-use-gl-layout", "Lay out buffers by strict std140 and std430">;
def scalar_layout : Switch<"fvk-use-scalar-layout", "Align buffer members to their scalars">;
def legacy_buffer_matrix_order : Switch<"fspv-use-legacy-buffer-matrix-order",
    "Matrices in raw buffers are row-major">;
def flatten_resource_arrays : Switch<"fspv-flatten-resource-arrays", "One binding per array element">;
def unknown_image_format : Switch<"fspv-use-unknown-image-format",
    "Storage images have no format unless they name one">;
def descriptor_heap : Switch<"fspv-use-descriptor-heap",
    "Reach the descriptor heaps through SPV_EXT_descriptor_heap">;
def preserve_bindings : Switch<"fspv-preserve-bindings", "Keep unused resources">;
def preserve_interface : Switch<"fspv-preserve-interface", "Keep unused inputs and outputs">;
def stage_io_order : Equals<"fvk-stage-io-order", "ORDER", "Order of locations: decl (default) or alpha">;
def pack_optimized : Switch<"pack-optimized", "Pack inputs and outputs into fewer locations">;
def : Switch<"pack_optimized">, Alias<pack_optimized>;
def invert_y : Switch<"fvk-invert-y", "Negate SV_Position.y on output">;
def dx_position_w : Switch<"fvk-use-dx-position-w", "Take the reciprocal of SV_Position.w on input">;
def nonzero_base_instance : Switch<"fvk-support-nonzero-base-instance",
    "SV_InstanceID leaves out the base instance">;
def nonzero_base_vertex : Switch<"fvk-support-nonzero-base-vertex",
    "SV_VertexID leaves out the base vertex">;
}

let Group = Warnings in {
def W : Joined<["-"], "W">, MetaVarName<"[no-|error=]NAME">,
    HelpText<"Turn a warning on, off, or into an error">;
def : LongSwitch<"all-warnings", "">, Alias<W>, AliasArgs<["all"]>;
def WX : Switch<"WX", "Treat warnings as errors">;
def no_warnings : Switch<"no-warnings", "Show no warnings">;
def : Flag<["-"], "w">, Alias<no_warnings>;
}

let Group = Output in {
def Fo : Value<"Fo", "FILE", "Write the SPIR-V binary">;
def : Separate<["-"], "o">, Alias<Fo>;
def Fc : Value<"Fc", "FILE", "Write the disassembly (default: to standard output)">;
def Fh : Value<"Fh", "FILE", "Write the binary as an array in a C header">;
def Vn : Value<"Vn", "NAME", "That array's name (default: g_ and the entry point's)">;
def Fre : Next<"Fre", "FILE", "Write reflection as JSON">;
def Fe : Value<"Fe", "FILE", "Write errors and warnings to a file">;
def P : Switch<"P", "Only preprocess, to the input's name with .i">;
def Po : Switch<"Po">;  // -Po OUTPUT INPUT
def Fi : Value<"Fi", "FILE", "With -P, write to this file">;
def M : Switch<"M", "Print the dependencies, for Make or Ninja">;
def MD : Switch<"MD", "Write the dependencies to the output's name with .d">;
def MF : Value<"MF", "FILE", "Write the dependencies to this file">;
def MT : Value<"MT", "NAME", "The dependencies' target (default: the output)">;
def MP : Switch<"MP", "Add a rule for each include, so that Make survives its removal">;
def H : Flag<["-"], "H">, HelpText<"List the included files">;
def : Switch<"Vi">, Alias<H>;
def syntax_only : Switch<"fsyntax-only", "Only check the source">;
def diagnostics_format : Equals<"fdiagnostics-format", "FORMAT", "clang (default), msvc or sarif">;
def color : Equals<"fdiagnostics-color", "WHEN", "auto (default), always or never">;
foreach name = ["color-diagnostics", "diagnostics-color"] in {
  def : Switch<"f" # name>, Alias<color>, AliasArgs<["always"]>;
  def : Switch<"fno-" # name>, Alias<color>, AliasArgs<["never"]>;
}
def show_option : Switch<"fdiagnostics-show-option">;
def no_show_option : Switch<"fno-diagnostics-show-option", "Do not name a warning's flag">;
}

let Group = Pipeline in {
defm pipeline : Long<"pipeline", "FILE.lua", "Run the pipeline that this script returns">;
defm stop_after : Long<"stop-after", "PASS", "Stop, and print the unit, which weft can resume">;
defm start_after : Long<"start-after", "PASS", "Resume a saved unit here, not where it stopped">;
defm skip : Long<"skip", "PASS,...", "Leave these out; PASS:2 is its second occurrence">;
defm print_cfg : Long<"print-cfg", "PASS,...", "Show the control-flow graphs after a pass, in DOT">;
defm print_before : Long<"print-before", "PASS|all", "Show the unit before a pass">;
defm print_after : Long<"print-after", "PASS|all", "Show the unit after a pass">;
def : Next<"print-before", "">, Alias<print_before>;
def : Next<"print-after", "">, Alias<print_after>;
def : Switch<"print-before-all">, Alias<print_before>, AliasArgs<["all"]>;
foreach name = ["print-after-all", "fspv-print-all"] in
def : Switch<name>, Alias<print_after>, AliasArgs<["all"]>;
def print_changed : LongSwitch<"print-changed", "Show what each pass changes">;
def verify_each : LongSwitch<"verify-each", "Verify the unit after each pass">;
def time_passes : LongSwitch<"time-passes", "Show the time that each pass takes">;
def : Switch<"ftime-report">, Alias<time_passes>;
def time_trace : Switch<"ftime-trace", "Show when each pass ran, as JSON for Perfetto or Chrome">;
def time_trace_file : Equals<"ftime-trace", "FILE", "Write that to a file">;
def time_trace_granularity : Equals<"ftime-trace-granularity", "N",
    "Leave out the passes that took less than N microseconds">;
defm report : Long<"report", "FILE.html", "Write a page that shows every pass's work">;
}

let Group = General in {
def help : Flag<["--", "-", "/"], "help">, HelpText<"Show this help">;
def : Switch<"?">, Alias<help>;
def : Flag<["-"], "h">, Alias<help>;
def help_hidden : LongSwitch<"help-hidden", "Also list DXC's flags that weft ignores or refuses">;
def version : LongSwitch<"version", "Show the versions of weft and its libraries">;
defm cache : Long<"cache", "FOLDER", "Reuse the work on headers that is kept there; or WEFT_CACHE">;
defm cache_size : Long<"cache-size", "SIZE", "The cache's limit (default: 1G); or WEFT_CACHE_SIZE">;
def Qunused_arguments : Switch<"Qunused-arguments", "Ignore unknown flags">;
}

let Group = Ignored in {
def spirv : Switch<"spirv">;
def : Flag<["-"], "v">;
foreach name = [
  "nologo", "verbose", "skip-serialization", "Cc", "Ni", "No", "Lx", "Gfa", "Gfp", "Ges", "Zs", "Zss", "Zsb",
  "Qembed_debug", "Qkeep_reflect_in_dxil", "Qpdb_in_private", "Qsource_in_debug_module",
  "Qstrip_debug", "Qstrip_priv", "Qstrip_reflect", "Qstrip_reflect_from_dxil",
  "Qstrip_rootsignature", "all-resources-bound", "all_resources_bound", "res-may-alias",
  "res_may_alias", "pack-prefix-stable", "pack_prefix_stable", "no-legacy-cbuf-layout",
  "not_use_legacy_cbuf_load", "enable-lifetime-markers", "disable-lifetime-markers",
  "force-zero-store-lifetimes", "enable-payload-qualifiers", "disable-payload-qualifiers",
  "export-shaders-only", "ignore-opt-semdefs", "preserve-intermediate-values",
  "disable-exception-handling", "fdisable-loc-tracking", "flegacy-resource-reservation",
  "fnew-inlining-behavior", "fspv-fix-func-call-arguments", "fspv-reduce-load-size",
  "fspv-use-emulated-heap"
] in def : Switch<name>;
foreach name = [
  "validator-version", "rootsig-define", "external", "external-fn", "exports",
  "default-linkage", "precise-output", "memdep-block-scan-limit", "opt-enable", "opt-disable",
  "ignore-semdef", "override-semdef"
] in def : Next<name, "VALUE">;
foreach name = ["force-rootsig-ver", "force_rootsig_ver"] in def : Value<name, "VALUE">;
def : Several<"opt-select", 2, "NAME VALUE">;
def : Equals<"ferror-limit", "N">;
def encoding : Next<"encoding", "utf8">;
}

defvar container = "it is for DXIL containers, and weft writes SPIR-V";

let Group = Idle in {
foreach name = ["Frs", "Fsh", "setprivate"] in def : Value<name, "FILE", container>;
foreach name = ["import-binding-table", "binding-table-define"] in
def : Value<name, "NAME", "it is for DXIL; use -fvk-bind-register">;
def : Equals<"Oconfig", "PASSES", "weft does not run spirv-opt; choose passes with --pipeline">;
}

let Group = Refused in {
foreach name = ["dumpbin", "extractrootsignature", "link", "recompile"] in
def : Switch<name, container>;
foreach name = ["Fd", "getprivate", "setrootsignature", "verifyrootsignature"] in
def : Value<name, "FILE", container>;
def : Switch<"ast-dump", "use --stop-after=parse-hlsl">;
def : Switch<"Odump", "use `weft passes`">;
def : Switch<"metal", "weft writes SPIR-V">;
}
