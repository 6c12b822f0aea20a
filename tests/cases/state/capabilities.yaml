- name: the tree has the tools of the running cell
  cells:
    - code: await capabilities.tree()
      value:
        - { namespace: tools, members: [echo, fail, odd-name.v2] }
        - { namespace: repl, members: [bindings, state] }
        - { namespace: code, members: [run] }
    - { code: "(await capabilities.tree())[0].members", tools: [{ name: b }, { name: a }], value: [a, b] }

- name: find puts exact names before words in a name, and those before words in a description
  cells:
    - code: const find = async query => (await capabilities.find(query)).map(found => found.symbol)
    - code: await Promise.all(['READ', 'tools.Read', 'read file', 'http status', 'file read', 'rea', 'repl', '读取', '?'].map(find))
      tools:
        - { name: cat, description: "Read, file by file. 读取文件" }
        - { name: getHTTPStatus }
        - { name: pre_read_file }
        - { name: read }
      value:
        - [tools.read, tools.pre_read_file, tools.cat]
        - [tools.read]
        - [tools.pre_read_file, tools.cat]
        - [tools.getHTTPStatus]
        - []
        - []
        - [repl.bindings, repl.state, code.run]
        - [tools.cat]
        - []
    - code: await capabilities.find('echo')
      value: [{ symbol: tools.echo, completeness: unknown, effect: unknown, replay: never }]

- name: inspect gives whole contracts, and says what it left out
  cells:
    - code: "await capabilities.inspect({ symbols: ['tools.none', 'tools.add', 'code.run'], budget: 1 })"
      tools: [{ name: add, description: Adds., parameters: { type: object }, returns: { type: number } }]
      value:
        symbols:
          - namespace: tools
            name: add
            description: Adds.
            parameters: { type: object }
            returns: { type: number }
            effect: unknown
            authority: host
            completeness: unknown
            replay: never
        omitted: 1
        unknown: [tools.none]
        budget: 1
    - code: const all = await capabilities.inspect(); all.symbols.at(-1).parameters.type = 0; [all.symbols.length, all.omitted, all.budget]
      value: [6, 0, 50]
    - { code: "(await capabilities.inspect()).symbols.at(-1).parameters.type", value: object }

- name: search takes English and Chinese words in any order
  cells:
    - code: |
        const search = async query => (await capabilities.search({ query })).matches.map(match => match.symbol)
        await Promise.all(['how to page the fetch', '文件读取', 'page 写入', 'nothing'].map(search))
      tools:
        - { name: a, description: Turn a page. }
        - { name: b, description: Fetch the text of a web page. }
        - { name: page }
        - { name: c, description: 写入一个文件 }
        - { name: d, description: 读取一个文件 }
      value: [[tools.b, tools.page, tools.a], [tools.d, tools.c], [tools.page, tools.a, tools.b, tools.c], []]

- name: search pages fit their budget and miss nothing
  cells:
    - code: |
        const shown = [], tooLarge = []
        let cursor, pages = 0
        do {
          const page = await capabilities.search({ query: 'tools', budgetBytes: 512, cursor })
          if (page.usedBytes !== Buffer.byteLength(JSON.stringify(page)) || page.usedBytes > 512) throw page
          shown.push(...page.matches.map(match => match.contract.name))
          tooLarge.push(...page.oversized.map(entry => entry.symbol))
          cursor = page.cursor
          pages++
        } while (cursor)
        [shown, tooLarge, pages > 1]
      value: [[echo, fail, odd-name.v2], [code.run], true]
    - code: "const first = await capabilities.search({ query: 'tools', limit: 2 }); [first.matches.length, first.total, first.remaining]"
      value: [2, 4, 2]
    - { code: "await capabilities.search({ query: 'repl', cursor: first.cursor })", error_has: [the cursor is not from this query] }

- name: a wrong argument is named, in an error of the namespace's class
  cells:
    - code: |
        const refusal = (call, Class, part) => call.catch(error => error instanceof Class && error.message.includes(part) && error.operation)
        await Promise.all([
          refusal(capabilities.tree({}), CapabilityExplorationError, 'no argument'),
          refusal(capabilities.find(' '), CapabilityExplorationError, 'empty'),
          refusal(capabilities.inspect({ symbols: [1] }), CapabilityExplorationError, 'symbols[0]'),
          refusal(capabilities.inspect({ budget: 0 }), CapabilityExplorationError, 'budget'),
          refusal(capabilities.search('read'), CapabilityExplorationError, '{ query, budgetBytes, limit, cursor }'),
          refusal(capabilities.search({ query: 'a', budgetBytes: 511 }), CapabilityExplorationError, '>= 512'),
          refusal(code.run({ code: '1' }), CodeExecutionError, 'description'),
          refusal(code.run({ code: '1', description: '', cwd: '' }), CodeExecutionError, 'unknown key "cwd"'),
        ])
      value: [tree, find, inspect, inspect, search, search, run, run]

- name: code.run has its own variables and the same tools
  cells:
    - code: |
        const outer = 1
        await code.run({ code: 'const inner = await tools.echo(); console.log(typeof outer); inner', description: 'Test' })
      value: { logs: [undefined], result: {} }
    - { code: typeof inner, value: undefined }
    - code: |
        await code.run({ code: 'throw new RangeError("inside")', description: 'Test' })
          .catch(error => [error instanceof CodeExecutionError, error.operation, error.message.includes('RangeError: inside')])
      value: [true, run, true]

- name: code.run stops at its depth limit
  cells:
    - code: "const nest = depth => depth ? `(await code.run({ code: ${JSON.stringify(nest(depth - 1))}, description: 'Nest' })).result` : '7'"
    - { code: "(await code.run({ code: nest(1), description: 'Nest' })).result", maxNestedRunCodeDepth: 2, value: 7 }
    - { code: "await code.run({ code: nest(2), description: 'Nest' })", maxNestedRunCodeDepth: 2, error_has: [CodeExecutionError] }

- name: a cell may use the names for its own variables
  cells:
    - { code: "const code = 1; let capabilities = 2", bindingUpdates: protected }
    - { code: "[code, capabilities, typeof globalThis.code.run]", value: [1, 2, function] }
